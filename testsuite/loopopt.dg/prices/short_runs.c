/* Sums too short to gain from being run together go to the original loops. */
/* { dg-do run } */
/* { dg-option-sets "+count-versions" } */
#include <assert.h>

unsigned long loopopt_version_counts[2];
static double matrix[200 * 200], in[200], out[200];

__attribute__((noipa)) void square(double *y, const double *a, const double *x, int n) {
  for (int i = 0; i < n; i++) { /* { dg-loop applied jam } */
    double sum = 0;
    for (int j = 0; j < n; j++)
      sum += a[i * n + j] * x[j];
    y[i] = sum;
  }
}

__attribute__((noipa)) void triangle(double *y, const double *a, const double *x, int n) {
  for (int i = 0; i < n; i++) { /* { dg-loop applied jam } */
    double sum = 0;
    for (int j = 0; j <= i; j++)
      sum += a[i * n + j] * x[j];
    y[i] = sum;
  }
}

__attribute__((noipa)) static int runs_new_code(__typeof__(square) *kernel, int n) {
  loopopt_version_counts[0] = loopopt_version_counts[1] = 0;
  kernel(out, matrix, in, n);
  assert(loopopt_version_counts[0] + loopopt_version_counts[1] == 1);
  return loopopt_version_counts[1] == 1;
}

int main(void) {
  assert(!runs_new_code(square, 7) && runs_new_code(square, 40));
  assert(!runs_new_code(triangle, 12) && runs_new_code(triangle, 100));
}
