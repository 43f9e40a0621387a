/* An order that alternates between neighbouring stores and the loads that need them in the next
   iteration.  GCC would make both loads before both stores. */
/* { dg-do compare } */
/* { dg-option-sets "" "+no-restructure-heuristics" "+no-restructure-heuristics +no-distribute +no-split-nodes +no-forward" } */
/* { dg-if +no-restructure-* dg-stats * restructured 2 } */
#define T unsigned
#include "../trial.h"

LOOP(pairs) {
  for (int i = 1; i < n; i++) { /* { dg-if !+no-restructure-* dg-loop applied "reorder distribute" vectorized yes } */
    b[2 * i] = b[2 * i + 2] - a[2 * i - 2] * 3;
    b[2 * i + 1] = b[2 * i + 3] + a[2 * i - 1] * 3;
    a[2 * i] = c[2 * i];
    a[2 * i + 1] = c[2 * i + 1];
  }
}

/* The source has that order, but GCC would not vectorize it. */
LOOP(alternating) {
  for (int i = 1; i < n; i++) {
    a[2 * i] = c[2 * i];
    b[2 * i] = b[2 * i + 2] - a[2 * i - 2] * 3;
    a[2 * i + 1] = c[2 * i + 1];
    b[2 * i + 1] = b[2 * i + 3] + a[2 * i - 1] * 3;
    d[0] = 1;
  }
}
