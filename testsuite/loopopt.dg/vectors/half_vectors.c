/* GCC pairs two of the products in half a register.  The other half must raise nothing. */
/* { dg-do run } */
/* { dg-additional-options "-march=x86-64 -ffp-contract=off +no-restructure-heuristics" } */
/* { dg-stats products restructured 1 } */
#include <fenv.h>
#include <math.h>

enum { N = 64 };

__attribute__((noipa)) void products(int n, float *restrict a) {
  for (int i = 0; i < n - 3; i += 3) {
    a[i + 1] = a[i + 2] * a[i];
    a[i + 2] = a[i + 3] * a[i + 2];
    a[i + 3] = a[i + 4] * a[i + 3];
  }
}

int main(void) {
  float a[N + 1];
  for (int i = 0; i <= N; i++)
    a[i] = INFINITY;
  feclearexcept(FE_ALL_EXCEPT);
  products(N, a);
  return fetestexcept(FE_INVALID);
}
