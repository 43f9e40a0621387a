/* The first store overwrites the second of the iteration before, which has a neighbour. */
/* { dg-do compare } */
/* { dg-option-sets "" "+no-restructure-heuristics" } */
/* { dg-if +no-restructure-* dg-stats triples restructured 1 } */
#define T unsigned
#include "../trial.h"

LOOP(triples) {
  for (int i = 1; i < n - 3; i += 3) {
    a[i - 1] = a[i + 2] * a[i + 1];
    a[i + 2] = a[i + 3] * a[i + 2];
    a[i + 3] = a[i + 4] * a[i + 3];
  }
}

/* The source puts it between the two, and only a run-time test lets GCC vectorize. */
LOOP(between) {
  for (int i = 1; i < n / 2; i++) {
    a[3 * i + 3] = b[i] * 5;
    a[3 * i] = b[i] * 3;
    a[3 * i + 4] = b[i] * 7;
    d[0] = 1;
  }
}
