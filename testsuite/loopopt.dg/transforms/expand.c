/* A variable gets a cell for each iteration of a strip, so that its users can part. */
/* { dg-do compare } */
/* { dg-option-sets "+count-versions" "+no-expand" "-O2 -march=x86-64 -mno-avx +no-restructure-heuristics" } */
/* { dg-if +no-expand dg-json {all(.functions[].loops[].applied[]?; . != "expand")} } */
#include "../trial.h"

NEST(column_variance) {
  for (int j = 0; j < m; j++) { /* { dg-if !+no-* dg-loop applied "expand interchange" vectorized yes } */
    T sum = 0, squares = 0;
    for (int i = 0; i < n; i++) {
      sum += a[i * p + j];
      squares += a[i * p + j] * a[i * p + j];
    }
    b[j] = squares - sum * sum;
  }
}

LOOP(costly_operand_of_sum) {
  T sum = 0;
  for (int i = 0; i < n; i++) /* { dg-if !+no-* dg-loop applied "expand distribute" vectorized partly|yes } */
    sum += c[i] / (1 + d[i] * d[i]) + d[i] / (1 + c[i] * c[i]) + 1 / (2 + c[i]);
  keep(sum);
}

NEST(illegal_carried_between_columns) {
  T level = 0;
  for (int j = 0; j < m; j++) /* { dg-loop applied "!expand !interchange" } */
    for (int i = 0; i < n; i++) {
      level = level / 2 + a[i * p + j];
      b[i * p + j] = level;
    }
}

LOOP(cheap_operand_of_sum) {
  T sum = 0;
  for (int i = 0; i < n; i++) /* { dg-if !+no-* dg-loop applied "" } */
    sum += c[i] * d[i];
  keep(sum);
}
