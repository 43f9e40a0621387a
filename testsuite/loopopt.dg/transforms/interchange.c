/* The loop that walks along rows and carries nothing goes innermost. */
/* { dg-do compare } */
/* { dg-option-sets "+count-versions" "+no-interchange" "-O2 -march=x86-64 -mno-avx +no-restructure-heuristics" } */
/* { dg-if +no-interchange dg-json {all(.functions[].loops[].applied[]?; . != "interchange")} } */
#include "../trial.h"

NEST(column_scan) {
  for (int j = 0; j < m; j++) /* { dg-if !+no-* dg-loop applied interchange vectorized yes } */
    for (int i = 1; i < n; i++)
      a[i * p + j] = a[(i - 1) * p + j] + b[i * p + j];
}

NEST(triangle) {
  for (int j = 0; j < n; j++) /* { dg-if !+no-* dg-loop applied interchange vectorized yes } */
    for (int i = j; i < n; i++)
      a[i * p + j] = b[i * p + j] + c[i * p + j];
}

/* GCC 11 rotates the outer loop, so that the division comes before the inner one. */
NEST(triangular_solve) {
  for (int j = 0; j < n; j++) { /* { dg-if {!+no-* gcc>=12} dg-loop applied interchange } */
    for (int k = 0; k < j; k++)
      a[j] -= a[k] * b[k * p + j];
    a[j] /= b[j * p + j] + 2;
  }
}

NEST(illegal_directions) {
  for (int j = 1; j < m; j++) /* { dg-loop applied !interchange } */
    for (int i = 0; i < n - 1; i++)
      a[i * p + j] = a[(i + 1) * p + j - 1] + b[i * p + j];
}

NEST(illegal_sum_order) {
  T sum = 0;
  for (int j = 0; j < m; j++) /* { dg-loop applied !interchange } */
    for (int i = 0; i < n; i++)
      sum += a[i * p + j];
  keep(sum);
}

NEST(stencil_in_good_order) {
  for (int i = 1; i < n - 1; i++) /* { dg-if !+no-* dg-loop applied "" vectorized yes } */
    for (int j = 1; j < m - 1; j++)
      a[i * p + j] = (b[i * p + j - 1] + b[i * p + j + 1] + b[(i - 1) * p + j] + b[(i + 1) * p + j]) / 4;
}

NEST(stencil_in_place) {
  for (int i = 1; i < n - 1; i++) /* { dg-if !+no-* dg-loop applied !interchange } */
    for (int j = 1; j < m - 1; j++)
      a[i * p + j] = (a[i * p + j - 1] + a[(i - 1) * p + j + 1] + a[(i + 1) * p + j]) / 3;
}
