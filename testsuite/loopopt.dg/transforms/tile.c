/* Loops run in blocks where that lets the cache be reused. */
/* { dg-do compare } */
/* { dg-option-sets "+count-versions" "+no-tile" "-O2 -march=x86-64 -mno-avx +no-restructure-heuristics" } */
/* { dg-if +no-tile dg-json {all(.functions[].loops[].applied[]?; . != "tile")} } */
#include "../trial.h"

NEST(product) {
  for (int i = 0; i < n; i++) /* { dg-if !+no-* dg-loop applied "tile jam interchange" vectorized yes } */
    for (int j = 0; j < m; j++) {
      T sum = 0;
      for (int k = 0; k < n; k++)
        sum += a[i * p + k] * b[k * p + j];
      c[i * p + j] = sum;
    }
}

NEST(transpose) {
  for (int i = 0; i < n; i++) /* { dg-if !+no-* dg-loop applied tile|jam } */
    for (int j = 0; j < m; j++)
      a[i * p + j] = b[j * p + i];
}

NEST(illegal_directions) {
  for (int i = 1; i < n; i++) /* { dg-loop applied !tile } */
    for (int j = 0; j < m - 1; j++)
      a[i * p + j] = a[(i - 1) * p + j + 1] + b[j * p + i];
}

NEST(fits_the_cache) {
  for (int i = 0; n > 23 && i < 24; i++) /* { dg-loop applied !tile } */
    for (int j = 0; j < 24; j++)
      a[i * 24 + j] = b[j * 24 + i];
}
