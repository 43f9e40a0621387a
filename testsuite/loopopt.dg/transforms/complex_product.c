/* The library's careful product is called for the lanes in which the plain one is a NaN. */
/* { dg-do compare } */
/* { dg-option-sets "" "+no-inline-math" "-O2 -march=x86-64 -mno-avx +no-restructure-heuristics" } */
#include <complex.h>
#include <math.h>
#include <stdio.h>

enum { N = 43 };

__attribute__((noipa)) void scale(int n, float complex *z, float complex factor) {
  /* { dg-if {+no-inline-math gcc>=12} dg-loop .+1 applied "" reason call } */
  for (int i = 0; i < n; i++) /* { dg-if {!+no-* gcc>=12} dg-loop applied inline-math vectorized yes } */
    z[i] *= factor;
}

/* Where it can, GCC fuses this product even if told not to, so it is left alone there. */
__attribute__((noipa)) void multiply(int n, double complex *z, const double complex *w) {
  /* { dg-if -mno-avx dg-loop .+1 applied inline-math } */
  for (int i = 0; i < n; i++) /* { dg-if {!-mno-avx gcc>=12} dg-loop applied "" reason call } */
    z[i] *= w[i];
}

/* Every quotient is a call. */
__attribute__((noipa)) void divide(int n, double complex *z, const double complex *w) {
  for (int i = 0; i < n; i++) /* { dg-loop applied "" reason call } */
    z[i] /= w[i];
}

static void show(double complex z) {
  printf("%a %a\n", isnan(creal(z)) ? 7 : creal(z), isnan(cimag(z)) ? 7 : cimag(z));
}

int main(void) {
  static const float parts[] = {1.5F, INFINITY, -0.F, NAN, 3e38F, -2.25F, .1F};
  for (int round = 0; round < 49; round++) {
    float complex small[N];
    double complex z[N], w[N];
    for (int i = 0; i < N; i++) {
      small[i] = z[i] = i % 11 == round % 11 ? CMPLXF(parts[i % 7], parts[(round + i / 7) % 7]) : CMPLXF(i, .3F);
      w[i] = CMPLX(parts[round % 7], parts[round / 7]);
    }
    scale(N, small, (float complex)w[0]);
    multiply(N, z, w);
    for (int i = 0; i < N; i++) {
      show(small[i]);
      show(z[i]);
    }
  }
  return 0;
}
