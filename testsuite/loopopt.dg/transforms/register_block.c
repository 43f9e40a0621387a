/* A block of sums stays in registers while their loop runs innermost; each keeps its order. */
/* { dg-do compare } */
/* { dg-option-sets "+count-versions" "+no-register-block" "-O2 -march=x86-64 -mno-avx -DT=double +no-restructure-heuristics" } */
/* { dg-if +no-register-block dg-json {all(.functions[].loops[].applied[]?; . != "register-block")} } */
#include "../trial.h"

NEST(product) {
  for (int i = 0; i < n; i++) /* { dg-if !+no-* dg-loop applied "register-block pack tile" vectorized yes } */
    for (int j = 0; j < m; j++) {
      T sum = 0;
      for (int k = 0; k < n; k++)
        sum += a[i * p + k] * b[k * p + j];
      c[i * p + j] = sum;
    }
}

NEST(scaled_rows) {
  T factor = (T)m / 7;
  for (int i = 0; i < n; i++) /* { dg-if !+no-* dg-loop applied register-block } */
    for (int k = 0; k < m; k++)
      for (int j = 0; j < n; j++)
        c[i * p + j] += factor * a[i * p + k] * b[k * p + j];
}

NEST(shortest_of_two_legs) {
  for (int i = 0; i < n; i++) /* { dg-if !+no-* dg-loop applied register-block } */
    for (int j = 0; j < m; j++)
      for (int k = 0; k < n; k++) {
        T way = a[i * p + k] + b[k * p + j];
        c[i * p + j] = way < c[i * p + j] ? way : c[i * p + j];
      }
}

NEST(terms_end_at_the_row) {
  for (int i = 0; i < n; i++) /* { dg-if !+no-* dg-loop applied register-block } */
    for (int j = 0; j < m; j++)
      for (int k = 0; k <= i; k++)
        c[i * p + j] += a[i * p + k] * b[k * p + j];
}

NEST(terms_start_at_the_row) {
  for (int i = 0; i < n; i++) /* { dg-if !+no-* dg-loop applied register-block } */
    for (int j = 0; j < m; j++)
      for (int k = i; k < n; k++)
        c[i * p + j] += a[i * p + k] * b[k * p + j];
}

NEST(columns_start_at_the_row) {
  for (int i = 0; i < n; i++) /* { dg-if !+no-* dg-loop applied register-block } */
    for (int j = i; j < n; j++)
      for (int k = 0; k < m; k++)
        c[i * p + j] += a[k * p + i] * a[k * p + j];
}

NEST(three_taps_of_each_channel) {
  for (int i = 0; i < n; i++) /* { dg-if !+no-* dg-loop applied register-block } */
    for (int j = 0; j < m - 2; j++)
      for (int k = 0; k < n / 3; k++)
        c[i * p + j] = c[i * p + j] + a[i * p + 3 * k] * b[k * p + j] + a[i * p + 3 * k + 1] * b[k * p + j + 1] + a[i * p + 3 * k + 2] * b[k * p + j + 2];
}

NEST(illegal_rows_feed_each_other) {
  for (int i = 1; i < n; i++) /* { dg-loop applied !register-block } */
    for (int j = 0; j < m; j++)
      for (int k = 0; k < n; k++)
        c[i * p + j] += a[i * p + k] * b[k * p + j] * c[(i - 1) * p + j];
}

NEST(illegal_store_may_not_happen) {
  for (int i = 0; i < n; i++) /* { dg-loop applied !register-block } */
    for (int j = 0; j < m; j++)
      for (int k = 0; k < n; k++) {
        T way = a[i * p + k] + b[k * p + j];
        if (way < c[i * p + j])
          c[i * p + j] = way;
      }
}

NEST(rows_are_read_once) {
  for (int j = 0; j < m; j++) /* { dg-loop applied !register-block } */
    for (int k = 0; k < n; k++)
      c[j] += a[k] * b[k * p + j];
}
