/* Jammed loops whose inner bounds move: the ragged edges run a count at a time, and in order. */
/* { dg-do compare } */
/* { dg-additional-options "+count-versions" } */
#include "../trial.h"

NEST(lower_triangle) {
  for (int i = 0; i < n; i++) { /* { dg-loop applied jam } */
    T sum = 0;
    for (int j = 0; j <= i; j++)
      sum += a[i * p + j] * b[j];
    c[i] = sum;
  }
}

NEST(band) {
  for (int i = 0; i < n; i++) /* { dg-loop applied jam } */
    for (int j = i; j < i + m; j++)
      c[i] += a[j] * b[j];
}

NEST(shrinking) {
  for (int i = 0; i < n; i++) /* { dg-loop applied jam } */
    for (int j = 0; j < n - i; j++)
      c[j] += a[i * p + j] * b[i];
}

NEST(triangular_product) {
  for (int i = 0; i < n; i++) /* { dg-loop applied jam vectorized yes } */
    for (int j = i; j < m; j++)
      for (int k = 0; k <= i; k++)
        c[i * p + j] += a[i * p + k] * b[k * p + j];
}

NEST(illegal_directions) {
  for (int i = 1; i < n; i++) /* { dg-loop applied !jam } */
    for (int j = 1; j < i; j++)
      a[i * p + j] = a[i * p + j - 1] / 2 + a[(i - 1) * p + i - j];
}
