/* The test of the sizes lets long rows through however few they are, and keeps back columns that
   fit the first cache from a plan that only saves misses. */
/* { dg-do run } */
/* { dg-options "-O2" } */
/* { dg-option-sets "-mavx2 +count-versions" } */
#include <assert.h>

unsigned long loopopt_version_counts[2];
static float weights[8000], signal[8000], errors[400], products[400];
static double matrix[300 * 300], cosines[300], sines[300];

__attribute__((noipa)) void adapt(float *w, float *p, const float *x, const float *e, int channels,
                                  int sources, int blocks, int n) {
  for (int c = 0; c < channels; c++) /* { dg-loop applied widen } */
    for (int s = 0; s < sources; s++)
      for (int b = 0; b < blocks; b++) {
        const float *in = x + (b * sources + s) * n, *error = e + c * n;
        for (int i = 1; i < n - 1; i += 2) {
          p[i] = in[i] * error[i] + in[i + 1] * error[i + 1];
          p[i + 1] = in[i] * error[i + 1] - in[i + 1] * error[i];
        }
        for (int i = 0; i < n; i++)
          w[((c * blocks + b) * sources + s) * n + i] += p[i];
      }
}

__attribute__((noipa)) void rotate(double *q, const double *c, const double *s, long n, long row) {
  for (long i = 0; i < n - 1; i++) { /* { dg-loop applied tile } */
    double cosine = c[i], sine = s[i];
    for (long k = 0; k < row; k++) {
      double left = q[k * row + i], right = q[k * row + i + 1];
      q[k * row + i] = left * cosine - right * sine;
      q[k * row + i + 1] = left * sine + right * cosine;
    }
  }
}

__attribute__((noipa)) static int ran_new_code(void) {
  int ran = loopopt_version_counts[1] == 1;
  assert(loopopt_version_counts[0] + loopopt_version_counts[1] == 1);
  loopopt_version_counts[0] = loopopt_version_counts[1] = 0;
  return ran;
}

int main(void) {
  adapt(weights, products, signal, errors, 1, 1, 20, 320);
  assert(ran_new_code());
  rotate(matrix, cosines, sines, 90, 90);
  assert(!ran_new_code());
  rotate(matrix, cosines, sines, 300, 300);
  assert(ran_new_code());
}
