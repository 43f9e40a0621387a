/* A leap starts from two values of one type, which are not the same. */
/* { dg-require isl } */
/* { dg-do compare } */
/* { dg-option-sets "" +no-restructure-heuristics } */
#define T int
#include "../trial.h"

LOOP(carried_twice) {
  int last = p, before = p;
  for (int i = 0; i < n; i++) { /* { dg-if +no-* dg-loop applied "search recompute" } */
    a[i] = b[i] + last + before;
    before = last;
    last = b[i] + 3;
    if (c[i] > 41)
      break;
  }
  keep(before);
}
