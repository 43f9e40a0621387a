/* Loops that need two rewrites, one after the other. */
/* { dg-do compare } */
/* { dg-option-sets "+count-versions" "+no-split-nodes" "+no-recompute +no-reroll" "-O2 -march=x86-64 -mno-avx +no-restructure-heuristics" } */
/* { dg-if +no-split-nodes dg-json {all(.functions[].loops[].applied[]?; . != "split-nodes")} } */
#include "../trial.h"

LOOP(carried_value_and_anti_cycle) {
  T last = 1;
  for (int i = 0; i < n; i++) { /* { dg-if !+no-* dg-loop applied "recompute split-nodes" vectorized yes|partly } */
    T now = c[i] * d[i];
    a[i] = b[i] * last + now;
    b[i] = a[i] * a[i + 1];
    last = now;
  }
}

LOOP(anti_cycle_and_costly_work) {
  T sum = 0;
  for (int i = 0; i < n; i++) { /* { dg-if !+no-* dg-loop applied "distribute split-nodes" } */
    a[i] = b[i] / (c[i] * c[i] + 2);
    b[i] = a[i] * a[i + 1];
    sum = sum / 2 + c[i] / (d[i] * d[i] + 1) / (c[i] * c[i] + 3);
  }
  keep(sum);
}
