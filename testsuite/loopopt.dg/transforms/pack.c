/* A block of an array that a vector loop would read across its rows is copied first. */
/* { dg-do compare } */
/* { dg-option-sets "+count-versions" "+no-pack" "+no-jam +no-restructure-heuristics" "-O2 -march=x86-64 -mno-avx +no-restructure-heuristics" } */
/* { dg-if +no-pack dg-json {all(.functions[].loops[].applied[]?; . != "pack")} } */
#include "../trial.h"

NEST(product_with_transpose) {
  /* { dg-if +no-jam dg-loop .+1 applied "pack tile" } */
  for (int i = 0; i < n; i++) /* { dg-if !+no-* dg-loop applied pack vectorized yes|partly } */
    for (int j = 0; j < m; j++) {
      T sum = 0;
      for (int k = 0; k < n; k++)
        sum += a[i * p + k] * b[j * p + k];
      c[i * p + j] = sum;
    }
}

NEST(lower_triangle) {
  for (int i = 0; i < n; i++) /* { dg-if !+no-* dg-loop applied pack } */
    for (int j = 0; j <= i; j++)
      for (int k = 0; k < m; k++)
        c[i * p + j] += a[i * p + k] * a[j * p + k];
}

NEST(illegal_panel_overwritten) {
  for (int i = 0; i < n; i++) /* { dg-loop applied !pack } */
    for (int j = 0; j < n; j++)
      for (int k = 0; k < m; k++)
        c[i * p + j] += a[i * p + k] * c[j * p + k] / 64;
}

NEST(rows_are_read_in_order) {
  for (int i = 0; i < n; i++) /* { dg-loop applied !pack } */
    for (int k = 0; k < n; k++)
      for (int j = 0; j < m; j++)
        c[i * p + j] += a[i * p + k] * b[k + j];
}

NEST(nothing_is_reused) {
  for (int j = 0; j < m; j++) /* { dg-loop applied !pack } */
    for (int k = 0; k < n; k++)
      c[j] += a[k] * b[j * p + k];
}
