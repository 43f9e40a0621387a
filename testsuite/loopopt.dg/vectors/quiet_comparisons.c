/* isless, isfinite and their kin raise nothing on a NaN, but GCC's vector forms of them do. */
/* { dg-do run } */
/* { dg-option-sets "" "-O2 -march=x86-64 +no-dispatch" "+no-restructure-heuristics" } */
/* { dg-additional-options "-lm" } */
#include <fenv.h>
#include <math.h>

enum { N = 64 };
static float a[N + 1], b[N + 1], c[N];
static int e[N];

__attribute__((noipa)) void less(int n, float *a, float *b, const float *c) {
  for (int i = 1; i < n; i++) {
    a[i] = b[i - 1] + 1;
    b[i] = isless(c[i], 0) ? b[i + 1] : 2;
  }
}

__attribute__((noipa)) void finite_ones(int n, float *a, float *b, const float *c, int *e) {
  for (int i = 1; i < n; i++) {
    a[i] = b[i - 1] + 1;
    b[i] = b[i + 1];
    e[i] = isfinite(c[i]);
  }
}

int main(void) {
  for (int i = 0; i < N; i++)
    c[i] = NAN;
  feclearexcept(FE_ALL_EXCEPT);
  less(N, a, b, c);
  finite_ones(N, a, b, c, e);
  return fetestexcept(FE_INVALID) != 0;
}
