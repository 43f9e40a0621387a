/* Statements are put in an order in which their dependences point forwards. */
/* { dg-do compare } */
/* { dg-option-sets "+count-versions" "+no-reorder" "-O2 -march=x86-64 -mno-avx +no-restructure-heuristics" } */
/* { dg-if +no-reorder dg-json {all(.functions[].loops[].applied[]?; . != "reorder")} } */
#include "../trial.h"

LOOP(backward_anti) {
  for (int i = 0; i < n - 1; i++) { /* { dg-if !+no-* dg-loop applied "reorder !distribute" vectorized yes } */
    a[i] *= c[i];
    b[i] += a[i + 1] * d[i];
  }
}

LOOP(backward_true) {
  for (int i = 1; i < n - 1; i++) { /* { dg-if !+no-* dg-loop applied reorder vectorized yes } */
    a[i] = b[i - 1] - c[i];
    b[i] = d[i] * a[i + 1];
  }
}

LOOP(downwards) {
  for (int i = n - 1; i > 0; i--) { /* { dg-if !+no-* dg-loop applied reorder vectorized yes } */
    a[i] *= c[i];
    b[i] += a[i - 1] * d[i];
  }
}

LOOP(illegal_cycle) {
  for (int i = 1; i < n; i++) { /* { dg-if !+no-* dg-loop applied !reorder vectorized no } */
    a[i] = b[i - 1];
    b[i] = a[i] * c[i];
  }
}

LOOP(already_forward) {
  for (int i = 0; i < n - 1; i++) { /* { dg-if !+no-* dg-loop applied "" vectorized yes } */
    b[i] += a[i + 1];
    a[i] *= 3;
  }
}
