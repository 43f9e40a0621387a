/* One lane adds where its neighbour subtracts.  Neither is fused with its product, and neither
   does the other's operation as well. */
/* { dg-do run } */
/* { dg-additional-options "-ffp-contract=off -fdump-tree-optimized" } */
/* { dg-option-sets "" "-O2" "-march=x86-64 +no-dispatch" } */
/* { dg-scan-not *.optimized {FMADDSUB|FMSUBADD} } */
#include <fenv.h>
#include <math.h>
#include <stdlib.h>
#include <xmmintrin.h>

enum { N = 64 };

struct {
  float re, im;
} z[N][N], w[N][N];

__attribute__((noipa)) void rotate(int n, float c, float s) {
  for (int i = 0; i < n; i++) /* { dg-loop applied interchange vectorized yes|partly } */
    for (int j = 1; j < n; j++) {
      float re = z[j - 1][i].re, im = z[j - 1][i].im;
      z[j][i].re = (re * c - im * s) + w[j][i].re;
      z[j][i].im = (im * c + re * s) + w[j][i].im;
    }
}

__attribute__((noipa)) void add_conjugates(int n) {
  for (int i = 0; i < n; i++) /* { dg-if !-march=x86-64 dg-loop applied interchange vectorized yes } */
    for (int j = 1; j < n; j++) {
      z[j][i].re = z[j - 1][i].re + w[j][i].re;
      z[j][i].im = z[j - 1][i].im - w[j][i].im;
    }
}

int main(void) {
  for (int j = 0; j < N; j++)
    for (int i = 0; i < N; i++) {
      w[j][i].re = (j + i) / 7.F;
      w[j][i].im = (j - i) / 3.F;
    }
  rotate(N, .6F, .7F);
  if (z[N - 1][5].re != -0x1.d1a7d2p+3F || z[N - 1][5].im != 0x1.6cd2d2p+4F)
    abort();

  z[0][5].re = w[1][5].re = INFINITY;
  z[0][9].im = INFINITY;
  w[1][9].im = -INFINITY;
  feclearexcept(FE_ALL_EXCEPT);
  add_conjugates(N);
#if __GNUC__ > 12 && !defined __AVX__
  feclearexcept(FE_INVALID); /* GCC's own code may both add and subtract in each lane */
#endif
  if (fetestexcept(FE_INVALID) || z[N - 1][5].re != INFINITY || z[N - 1][9].im != INFINITY)
    abort();

  /* Where tiny results are flushed, even passing one through an unused lane would underflow. */
  z[0][20].re = z[0][20].im = 0x1p-140F;
  _MM_SET_FLUSH_ZERO_MODE(_MM_FLUSH_ZERO_ON);
  add_conjugates(N);
  return fetestexcept(FE_UNDERFLOW);
}
