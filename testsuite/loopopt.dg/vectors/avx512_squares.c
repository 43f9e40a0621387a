/* Sixteen rows of words are too many to transpose, so those loops take half vectors. */
/* { dg-if avx512vl dg-do compare } */
/* { dg-options "-O2 -march=x86-64-v4 -mprefer-vector-width=512 -ffp-contract=off" } */
/* { dg-json {[.functions[] | select(.name == "transpose") | .loops[].kernels[]?.lanes] == [8]} } */
/* { dg-json {[.functions[] | select(.name == "along_rows") | .loops[].kernels[]?.lanes] == [16]} } */
/* { dg-json {[.functions[] | select(.name == "ordered_sums") | .loops[0].vector_bytes] == [32]} } */
#include "../trial.h"

NEST(transpose) {
  for (int i = 0; i < n; i++) /* { dg-loop applied "jam widen" } */
    for (int j = 0; j < m; j++)
      a[i * p + j] = b[j * p + i];
}

NEST(ordered_sums) {
  for (int i = 0; i < n; i++) { /* { dg-loop applied "jam widen" } */
    T sum = 0;
    for (int j = 0; j < m; j++)
      sum += b[i * p + j] * c[j];
    a[i] = sum;
  }
}

NEST(along_rows) {
  for (int j = 0; j < m; j++) /* { dg-loop applied widen } */
    for (int i = 0; i < n; i++)
      a[j] += b[i * p + j] * c[i];
}
