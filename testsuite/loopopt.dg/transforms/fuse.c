/* Statements that distribution parted share a loop again where that costs nothing. */
/* { dg-do compare } */
/* { dg-option-sets "+count-versions" "+no-fuse" "-O2 -march=x86-64 -mno-avx +no-restructure-heuristics" } */
/* { dg-if +no-fuse dg-json {all(.functions[].loops[].applied[]?; . != "fuse")} } */
#include "../trial.h"

NEST(two_column_sums) {
  for (int j = 0; j < m; j++) { /* { dg-if !+no-* dg-loop applied "fuse distribute" vectorized yes } */
    b[j] = 1;
    c[j] = 2;
    for (int i = 0; i < n; i++) {
      b[j] += a[i * p + j];
      c[j] += a[i * p + j] * a[i * p + j];
    }
  }
}

/* The second inner loop needs the whole result of the first. */
NEST(illegal_between_inner_loops) {
  for (int j = 0; j < m; j++) { /* { dg-if !+no-* dg-loop applied "distribute !fuse" } */
    for (int i = 0; i < n; i++)
      b[j] += a[i * p + j];
    for (int i = 0; i < n; i++)
      a[i * p + j] -= b[j];
  }
}

/* Each wants another loop innermost. */
NEST(better_apart) {
  for (int j = 1; j < m; j++) /* { dg-if !+no-* dg-loop applied "distribute !fuse" } */
    for (int i = 1; i < n; i++) {
      a[i * p + j] += a[(i - 1) * p + j];
      b[j * p + i] += b[(j - 1) * p + i];
    }
}
