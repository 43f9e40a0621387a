/* Loops that look unrolled by hand, but whose copies differ. */
/* { dg-do compare } */
/* { dg-options "-O2 -march=x86-64-v3 +no-restructure-heuristics -fno-strict-aliasing" } */
/* { dg-stats * restructured >=7 } */
/* { dg-stats odd_step restructured 1 } */
#define T unsigned
#include "../trial.h"

#define COPIES(name, first, second)  \
  LOOP(name) {                       \
    for (int i = 0; i < n; i += 2) { \
      first;                         \
      second;                        \
    }                                \
  }

COPIES(alike, a[i] = a[i + 1] * b[i], a[i + 1] = a[i + 2] * b[i + 1])
COPIES(other_array, a[i] = a[i + 1] * b[i], a[i + 1] = a[i + 2] * c[i + 1])
COPIES(other_operation, a[i] = a[i + 1] / (b[i] | 1), a[i + 1] = a[i + 2] % (b[i + 1] | 1))
COPIES(other_function, a[i] = __builtin_popcount(a[i + 1]), a[i + 1] = __builtin_parity(a[i + 2]))
COPIES(other_index, a[i] = a[i + 1] ^ i, a[i + 1] = a[i + 2] ^ i)
COPIES(other_type, a[i] = (signed char)(a[i + 1] >> 1 ^ b[i] >> 24), a[i + 1] = (short)(a[i + 2] >> 1 ^ b[i + 1] >> 24))
COPIES(other_condition, if (b[i] & 1) a[i] = a[i + 1], if (c[i + 1] & 1) a[i + 1] = a[i + 2])
COPIES(other_range, a[i] = a[i + 1] * 3, if (i < p) a[i + 1] = a[i + 2] * 3)

LOOP(odd_step) {
  for (int i = 0; i < n; i++) {
    a[2 * i] = a[2 * i + 1] ^ i;
    a[2 * i + 1] = a[2 * i + 2] ^ i;
  }
}
