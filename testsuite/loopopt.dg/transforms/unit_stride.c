/* A copy of the nest runs where a stride is 1. */
/* { dg-do compare } */
/* { dg-options "-O2 -march=x86-64-v3" } */
/* { dg-option-sets "+count-versions"  "+no-unit-stride" "-march=x86-64 -mno-avx +no-restructure-heuristics" } */
/* { dg-if +no-unit-stride dg-json {all(.functions[].loops[].applied[]?; . != "unit-stride")} } */
#include "../trial.h"

LOOP(two_strides) {
  long in = HIDDEN(1 + (p == 3)), out = HIDDEN(p == 5 ? 2 : p != 7);
  for (int i = 0; i < n; i++) /* { dg-if !+no-* dg-loop applied unit-stride vectorized yes } */
    a[i * out] += 3 * b[i * in];
}

__attribute__((noipa)) static void scale(T *a, const T *b, int n, const char *stride) {
  for (int i = 0; i < n; i++) /* { dg-if !+no-* dg-loop applied unit-stride vectorized yes } */
    a[i * *stride] = 3 * b[i];
}

LOOP(stride_in_memory) {
  char stride = p % 3 == 1 ? 2 : 1;
  scale(a, b, n, &stride);
}

NEST(padded_patch) {
  int step = HIDDEN(1 + (p == 3));
  for (int y = 0; y < m; y++) /* { dg-if !+no-* dg-loop applied unit-stride } */
    for (int x = 0; x < n; x++) {
      int row = y * step - 1, column = x * step + m % 3 - 1;
      a[y * n + x] = row < 0 || column < 0 || row >= m || column >= n ? 0 : b[row * n + column];
    }
}

NEST(column) {
  for (int j = 0; j < n; j++) /* { dg-loop applied !unit-stride } */
    a[j * p + m] += 3 * b[j];
}
