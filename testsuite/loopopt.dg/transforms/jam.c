/* Several iterations of an outer loop run in one inner loop; each sum keeps its order. */
/* { dg-do compare } */
/* { dg-option-sets "+count-versions" "+no-jam" "-O2 -march=x86-64 -mno-avx +no-restructure-heuristics" } */
/* { dg-if +no-jam dg-json {all(.functions[].loops[].applied[]?; . != "jam")} } */
#include "../trial.h"

NEST(matrix_times_vector) {
  for (int i = 0; i < n; i++) { /* { dg-if !+no-* dg-loop applied jam } */
    T sum = 0;
    for (int j = 0; j < m; j++)
      sum += a[i * p + j] * b[j];
    c[i] = sum;
  }
}

NEST(filter) {
  for (int i = 0; i < m; i++) { /* { dg-if !+no-* dg-loop applied "jam interchange" vectorized yes } */
    T sum = 0;
    for (int k = 0; k < n; k++)
      sum += a[i + k] * b[k];
    c[i] = sum;
  }
}

NEST(ragged_rows) {
  for (int i = 0; i < n; i++) /* { dg-if !+no-* dg-loop applied jam } */
    for (int j = i; j < n; j++)
      c[i] += a[i * p + j] * b[j];
}

NEST(illegal_directions) {
  for (int i = 1; i < n; i++) /* { dg-loop applied !jam } */
    for (int j = 1; j < m - 1; j++)
      a[i * p + j] = a[i * p + j - 1] / 2 + a[(i - 1) * p + m - j];
}

NEST(nothing_to_share) {
  for (int i = 0; i < n; i++) /* { dg-if !+no-* dg-loop applied "" } */
    for (int j = 0; j < m; j++)
      a[i * p + j] += b[i * p + j];
}
