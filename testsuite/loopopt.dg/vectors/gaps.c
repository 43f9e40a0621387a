/* Walks that leave gaps between the elements that they use, forwards and backwards. */
/* { dg-do compare } */
/* { dg-options "-O3 -march=x86-64 +no-dispatch" } */
/* { dg-option-sets "" "+no-restructure-heuristics" "-march=x86-64-v3 +no-restructure-heuristics" } */
/* { dg-if +no-restructure-* dg-json {[.functions[] | select(.name != "main") | .loops[0].applied | index("widen")] | length == 6 and all} } */
#include <stdio.h>

#define NEST(name, T) __attribute__((noipa)) void name(int n, int m, T *restrict o, const T *restrict a, const T *restrict x)

NEST(two_channels_of_three, float) {
  for (int i = 0; i < n; i++)
    for (int k = 0; k < m; k++) {
      o[2 * i] += x[k] * a[3 * (i + k)];
      o[2 * i + 1] += x[k] * a[3 * (i + k) + 1];
    }
}

NEST(complex_backwards, float) {
  for (int i = 0; i < n; i++)
    for (int k = 0; k < m; k++) {
      o[2 * i] += a[2 * (n - i + k)] * x[2 * k] - a[2 * (n - i + k) + 1] * x[2 * k + 1];
      o[2 * i + 1] += a[2 * (n - i + k)] * x[2 * k + 1] + a[2 * (n - i + k) + 1] * x[2 * k];
    }
}

#define COMPLEX_TAP                                                          \
  o[2 * i] += a[2 * (i + k)] * x[2 * k] - a[2 * (i + k) + 1] * x[2 * k + 1]; \
  o[2 * i + 1] += a[2 * (i + k)] * x[2 * k + 1] + a[2 * (i + k) + 1] * x[2 * k]

NEST(complex_forwards, float) {
  for (int i = 0; i < n; i++)
    for (int k = 0; k < m; k++) {
      COMPLEX_TAP;
    }
}

NEST(complex_doubles, double) {
  for (int i = 0; i < n; i++)
    for (int k = 0; k < m; k++) {
      COMPLEX_TAP;
    }
}

__attribute__((noipa)) void one_part_of_two(int n, float *restrict o, float *restrict b, const float *a, const float *x) {
  for (int i = 1; i < n; i++) {
    o[2 * i] = a[3 * i] + b[i - 1];
    o[2 * i + 1] = a[3 * i + 1] * b[i - 1];
    b[i] = b[i + 1] * x[i];
  }
}

__attribute__((noipa)) void with_a_fixed_store(int n, float *a, const float *b, const float *c) {
  for (int i = 0; i < n; i++) {
    a[2 * i] = c[0] / b[3 * i] / a[2 * i + 2];
    a[2 * i + 1] = c[0] / b[3 * i + 1] / a[2 * i + 3];
    a[-1] = 0;
  }
}

enum { ROOM = 512 };
static float results[ROOM], samples[ROOM];
static double wide_results[ROOM], wide_samples[ROOM];

__attribute__((optimize("O1"))) int main(void) {
  static const int sizes[] = {0, 1, 8, 33, 70};
  for (int i = 0; i < ROOM; i++)
    wide_samples[i] = samples[i] = 1 / (float)(i % 29 + 1);
  for (int i = 0; i < 5; i++)
    for (int j = 0; j < 5; j++) {
      int n = sizes[i], m = sizes[j];
      two_channels_of_three(n, m, results, samples, samples);
      complex_backwards(n, m, results, samples, samples);
      complex_forwards(n, m, results, samples, samples);
      complex_doubles(n, m, wide_results, wide_samples, wide_samples);
      with_a_fixed_store(n, results + 1, samples, samples);
      for (int at = 0; at < 2 * n; at++)
        printf("%a %a\n", results[at], wide_results[at]);
      one_part_of_two(n, results, results + 2 * n, samples, samples);
    }
  return 0;
}
