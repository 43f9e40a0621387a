/* A load that closes a cycle is made before the store that would overwrite its place. */
/* { dg-do compare } */
/* { dg-option-sets "+count-versions" "+no-split-nodes" "-O2 -march=x86-64 -mno-avx +no-restructure-heuristics" } */
/* { dg-if +no-split-nodes dg-json {all(.functions[].loops[].applied[]?; . != "split-nodes")} } */
#include "../trial.h"

LOOP(anti_dependence) {
  for (int i = 0; i < n - 1; i++) { /* { dg-if !+no-* dg-loop applied split-nodes vectorized yes } */
    a[i] = b[i] * c[i];
    b[i] = (a[i] + a[i + 1]) * d[i];
  }
}

LOOP(output_dependence) {
  for (int i = 0; i < n - 1; i++) { /* { dg-if !+no-* dg-loop vectorized yes } */
    a[i] = b[i] + c[i];
    b[i] = b[i] / 2 + c[i];
    a[i + 1] = b[i] - a[i + 1] * c[i];
  }
}

LOOP(illegal_true_dependence) {
  for (int i = 1; i < n; i++) { /* { dg-loop vectorized no } */
    a[i] = b[i - 1] * c[i];
    b[i] = (a[i] + a[i + 1]) * d[i];
  }
}

LOOP(a_recurrence_remains) {
  for (int i = 1; i < n; i++) { /* { dg-if !+no-* dg-loop applied !split-nodes } */
    a[i] = a[i - 1] * b[i];
    b[i] = a[i] + a[i + 1];
  }
}
