/* An `int *` may lead to errno, which exp sets.  GCC only. */
/* { dg-do compare } */
/* { dg-options "-O3 -march=x86-64-v3 +no-restructure-heuristics" } */
#include <errno.h>
#include <math.h>
#include <stdio.h>

enum { N = 40 };

__attribute__((noipa)) void layer(int m, int n, const double *w, const int *x, double *restrict y) {
  for (int i = 0; i < m; i++) { /* { dg-loop reason null } */
    double s = 0;
    for (int j = 0; j < n; j++)
      s += w[j * N + i] * x[j];
    y[i] = s + 1 / exp(s);
  }
}

__attribute__((noipa)) void from_the_end(int m, int n, const double *w, const int *end, double *restrict y) {
  for (int i = 0; i < m; i++) { /* { dg-loop reason null } */
    double s = 0;
    for (int j = 0; j < n; j++)
      s += w[j * N + i] * end[j - n];
    y[i] = s + 1 / exp(s);
  }
}

/* These pointers are not known before the nest. */
__attribute__((noipa)) void rows(int m, int n, const double *w, int *const *x, double *restrict y) {
  for (int i = 0; i < m; i++) { /* { dg-loop applied "" reason math-errno } */
    double s = 0;
    for (int j = 0; j < n; j++)
      s += w[j * N + i] * x[i][j];
    y[i] = s + 1 / exp(s);
  }
}

static double w[N * N], y[N];

static void show(void) {
  printf("errno %d\n", errno);
  for (int i = 0; i < N; i++)
    printf("%a\n", y[i]);
  errno = 1;
}

__attribute__((optimize("O1"))) int main(void) {
  static int x[N];
  for (int i = 0; i < N * N; i++) {
    w[i] = i == 5 ? 1000 : 1. / (i + 1);
    x[i % N] = i % 3 + 1;
  }
  errno = 1;
  layer(N, N, w, x, y);
  show();
  layer(N, 1, w, &errno, y);
  show();
  from_the_end(N, N, w, x + N, y);
  show();
  from_the_end(N, 1, w, &errno + 1, y);
  show();
  return 0;
}
