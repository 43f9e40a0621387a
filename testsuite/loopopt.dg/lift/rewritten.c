/* Nests that GCC's earlier passes have put into other words. */
/* { dg-do compare } */
/* { dg-option-sets "+count-versions" "-O2 -march=x86-64 -mno-avx +no-restructure-heuristics" } */
#include "../trial.h"

/* Whether the inner loop runs is asked as n > 1. */
NEST(bound_is_a_quotient) {
  for (int j = 0; j < m; j++) { /* { dg-if !+no-* dg-loop applied interchange vectorized yes } */
    T sum = 0;
    for (int i = 0; i < n / 2; i++)
      sum += b[i * p + j];
    a[j] = sum;
  }
}

/* The second inner loop starts with c[i] in a variable, and loads it again in its latch. */
NEST(element_is_reloaded) {
  for (int i = 0; i < n; i++) { /* { dg-if !+no-* dg-loop applied jam vectorized partly|yes } */
    c[i] = 0;
    for (int j = 0; j < m; j++)
      c[i] += b[i * p + j] * d[j];
    for (int j = 0; j < m; j++)
      a[j] += b[i * p + j] * c[i];
  }
}

NEST(reloaded_element_is_overwritten) {
  for (int i = 0; i < n; i++) {
    c[i] = d[i];
    for (int j = 0; j < m; j++)
      c[j] += b[i * p + j] * c[i];
  }
}

/* GCC unrolls the innermost loop, and then has one instruction for it. */
void block_differences(int *out, const unsigned char *a, const unsigned char *b, int width) {
  for (int x = 0; x < 32; x++) { /* { dg-if !+no-* dg-loop applied "" } */
    int sum = 0;
    for (int i = 0; i < 16; i++)
      for (int j = 0; j < 16; j++)
        sum += __builtin_abs(a[i * width + j] - b[i * width + x + j]);
    out[x] = sum;
  }
}

/* The loop that sums is not the innermost. */
NEST(update_in_row_order) {
  for (int i = 0; i < n; i++) /* { dg-if !+no-* dg-loop applied pack vectorized yes|partly } */
    for (int k = 0; k < m; k++)
      for (int j = 0; j <= i; j++)
        a[i * p + j] += b[i * p + k] * b[j * p + k];
}
