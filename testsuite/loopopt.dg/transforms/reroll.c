/* A loop that was unrolled by hand is rolled up, if every copy does the same to the next element. */
/* { dg-do compare } */
/* { dg-option-sets "+count-versions" "+no-reroll" "-O2 -march=x86-64 -mno-avx +no-restructure-heuristics" } */
/* { dg-if +no-reroll dg-json {all(.functions[].loops[].applied[]?; . != "reroll")} } */
#include "../trial.h"

LOOP(cycle_of_copies) {
  for (int i = 0; i < n - 3; i += 3) { /* { dg-if !+no-* dg-loop applied reroll vectorized yes } */
    a[i] *= a[i + 1];
    a[i + 1] *= a[i + 2];
    a[i + 2] = a[i + 3] * a[i + 2];
  }
}

LOOP(two_statements_in_each_copy) {
  int i = 1;
  for (; i < n - 1; i += 2) { /* { dg-if !+no-* dg-loop applied reroll vectorized yes } */
    a[i] = a[i + 1] - b[i];
    c[i] = c[i + 1] + 2;
    a[i + 1] = a[i + 2] - b[i + 1];
    c[i + 1] = c[i + 2] + 2;
  }
  keep((T)i);
}

NEST(in_each_row) {
  for (long i = 0; i < n; i++)
    for (long j = 0; j < m - 2; j += 2) {
      a[i * p + j] = a[i * p + j + 1] + b[j];
      a[i * p + j + 1] = a[i * p + j + 2] + b[j + 1];
    }
}

#define ILLEGAL(name, first, second)     \
  LOOP(name) {                           \
    for (int i = 0; i < n - 3; i += 2) { \
      first;                             \
      second;                            \
    }                                    \
  }
ILLEGAL(other_operation, a[i] = a[i + 1] * b[i], a[i + 1] = a[i + 2] + b[i + 1])              /* { dg-loop applied !reroll } */
ILLEGAL(other_constant, a[i] = a[i + 1] * 3, a[i + 1] = a[i + 2] * 5)                         /* { dg-loop applied !reroll } */
ILLEGAL(other_array, a[i] = a[i + 1] * b[i], a[i + 1] = a[i + 2] * c[i + 1])                  /* { dg-loop applied !reroll } */
ILLEGAL(other_element, a[i] = a[i + 1] * b[i], a[i + 1] = a[i + 2] * b[i])                    /* { dg-loop applied !reroll } */
ILLEGAL(operands_swapped, a[i] = a[i + 1] - b[i], a[i + 1] = b[i + 1] - a[i + 2])             /* { dg-loop applied !reroll } */
ILLEGAL(copies_swapped, a[i + 1] = a[i + 2] * b[i + 1], a[i] = a[i + 1] * b[i])               /* { dg-loop applied !reroll } */
ILLEGAL(one_is_guarded, a[i] = a[i + 1] * b[i], if (c[i] > 0) a[i + 1] = a[i + 2] * b[i + 1]) /* { dg-loop applied !reroll } */

LOOP(illegal_gap_between_iterations) {
  for (int i = 0; i < n - 4; i += 4) { /* { dg-loop applied !reroll } */
    a[i] *= a[i + 1];
    a[i + 1] *= a[i + 2];
  }
}

LOOP(independent_copies) {
  for (int i = 0; i < n - 3; i += 4) { /* { dg-if !+no-* dg-loop vectorized yes } */
    a[i] += 3 * b[i];
    a[i + 1] += 3 * b[i + 1];
    a[i + 2] += 3 * b[i + 2];
    a[i + 3] += 3 * b[i + 3];
  }
}
