/* The last statement becomes one more count of the inner loop.  It reads the sum even where that
   loop has no count, so the sum may not be kept in a variable that is set only where it has. */
/* { dg-require isl } */
/* { dg-do compare } */
/* { dg-options "-O2 +no-restructure-heuristics" } */
/* { dg-stats solve restructured >0 } */
#include <stddef.h>
#include <stdio.h>

enum { N = 9,
       M = 11 };
static double sums[(N + 2) * M], factors[N * N * M], terms[N];

__attribute__((noipa)) static void solve(size_t n, size_t m, double f, double *a, size_t rows,
                                         size_t columns, const double *b, const double *c) {
  for (size_t i = 0; i < m; i++)
    for (size_t j = n; j-- > 0;) {
      for (size_t k = 0; k < j; k++)
        a[(j + 2) * m + i] -= a[(k + 2) * m + i] * b[(k * rows + j) * columns + i];
      a[j * m + i] = a[(j + 2) * m + i] * f + c[j];
    }
}

int main(void) {
  for (size_t n = 1; n <= N; n++) {
    for (int i = 0; i < (N + 2) * M; i++)
      sums[i] = i % 7 + 1;
    for (int i = 0; i < N * N * M; i++)
      factors[i] = terms[i % N] = 1.0 / (i % 5 + 2);
    solve(n, M, 0.5, sums, N, M, factors, terms);
    for (int i = 0; i < (N + 2) * M; i++)
      printf("%a\n", sums[i]);
  }
  return 0;
}
