/* Nests in which another order of the loops, or of their strips, would reverse a dependence. */
/* { dg-do compare } */
/* { dg-options "-O2 -march=x86-64-v3 +no-restructure-heuristics +no-skew" } */
/* { dg-option-sets "" "+no-pack +no-register-block" } */
/* { dg-stats * restructured >=4 } */
#define T unsigned
#include "../trial.h"

NEST(against_the_diagonal) {
  for (int j = 1; j < m; j++)
    for (int i = 0; i < n - 1; i++)
      a[i * p + j] += a[(i + 1) * p + j - 1] * 3;
}

NEST(rows_against_the_diagonal) {
  for (int i = 1; i < n; i++)
    for (int j = 1; j < m - 1; j++)
      a[i * p + j] = a[(i - 1) * p + j + 1] * b[j] + a[i * p + j - 1] * 3;
}

LOOP(backward_dependence) {
  for (int i = 0; i < n; i++) {
    a[i] *= 3;
    b[i] += a[i + 1];
  }
}

NEST(strips_against_the_diagonal) {
  for (int i = 1; i < n; i++)
    for (int j = 0; j < m - 1; j++) {
      T sum = 1;
      for (int k = 0; k < n; k++)
        sum = sum * 3 + c[k * p + j];
      a[i * p + j] += sum + a[(i - 1) * p + j + 1];
    }
}

NEST(tiles_against_the_diagonal) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m - 1; j++) {
      d[(i + 1) * p + j] = a[j] + i;
      for (int k = 0; k < n; k++)
        c[i * p + j] += d[i * p + j + 1] * b[k * p + j];
    }
}

LOOP(short_loop_with_a_buffer) {
  T sum = 1;
  for (int i = 0; n >= 200 && i < 200; i++)
    a[i] = sum = sum * 3 + (int)((float)(int)b[i] / (float)(int)(c[i] | 1));
}
