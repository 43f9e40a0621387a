/* GCC puts the jammed tests for a negative root in one vector.  A NaN must pass them quietly. */
/* { dg-do run } */
/* { dg-additional-options "-ffp-contract=off" } */
/* { dg-option-sets "" "-march=x86-64 +no-dispatch" } */
#include <fenv.h>
#include <math.h>
#include <stddef.h>

enum { N = 33 };

__attribute__((noipa)) void scale(size_t stride, float *a, const float *b, const float *c) {
  for (size_t j = 0; j < N; j++) /* { dg-if {gcc>=12 !gcc>=13} dg-loop applied jam } */
    for (size_t i = 0; i < 3; i++)
      a[i * stride + j] = a[j] * b[i] - sqrtf(fabsf(c[j]));
}

int main(void) {
  static float a[3 * N], b[3] = {1, 1, 1}, c[N];
  c[5] = NAN;
  c[6] = 4;
  feclearexcept(FE_ALL_EXCEPT);
  scale(N, a, b, c);
  return fetestexcept(FE_INVALID) || !isnan(a[5]) || a[6] != -2 || a[N + 6] != -4;
}
