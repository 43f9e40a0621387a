/* Values that look fit to be forwarded to the next iteration, or computed again there, and are not. */
/* { dg-do compare } */
/* { dg-options "-O2 -march=x86-64-v3 +no-restructure-heuristics -fno-strict-aliasing" } */
/* { dg-stats * restructured >=5 } */
#define T unsigned
#include "../trial.h"

typedef T __attribute__((aligned(1))) unaligned;

LOOP(store_is_conditional) {
  for (int i = 1; i < n; i++) {
    T next = a[i - 1] * 3 + 1;
    if (d[i] & 1)
      a[i] = next;
    b[i] = next;
    BAIT(i);
  }
}

LOOP(store_overlaps_the_load) {
  char *bytes = (char *)a;
  for (int i = 1; i < n; i++) {
    *(unaligned *)(bytes + i) = b[i];
    c[i] = *(unaligned *)(bytes + i - 1);
    BAIT(i);
  }
}

#define CARRIED(name, statements) \
  LOOP(name) {                    \
    T before = 1;                 \
    for (int i = 0; i < n; i++) { \
      statements;                 \
    }                             \
  }

CARRIED(input_overwritten, T now = b[i] * 3; a[i] = now - before; before = now; b[i] = 5)
CARRIED(input_overwritten_through_indices, a[c[i] & 31] = 5; a[d[i] & 31] = before; before = b[i] * 3)

LOOP(carried_value_used_afterwards) {
  T before = 1;
  for (int i = 0; i < n; i++) {
    a[i] = before;
    before = b[i] * 3;
  }
  keep(before);
}

NEST(inner_loop_changes_the_value) {
  for (int j = 1; j < m; j++) {
    a[j] = a[j - 1] * 3;
    for (int i = 0; i < n; i++)
      a[i] = a[i] * 3 + a[0] / (b[i] | 1);
  }
}
