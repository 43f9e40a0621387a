/* { dg-additional-options "-frounding-math" } */
/* With -frounding-math an inexact operation on constants depends on the rounding
   mode at run time.  Folding the quotient or the sum at compile time bakes in
   round-to-nearest, and the upward and downward results become equal. */
#include <xmmintrin.h>

#define N 64
static double quot[N], sum[N];

__attribute__((noipa)) void kernel(void) {
  double one = 1.0, three = 3.0, tiny = 0x1p-80;
  for (int i = 0; i < N; i++) {
    quot[i] = one / three;
    sum[i] = one + tiny;
  }
}

__attribute__((noipa)) void set_mode(unsigned mode) {
  _MM_SET_ROUNDING_MODE(mode);
}

int main(void) {
  set_mode(_MM_ROUND_UP);
  kernel();
  if (quot[N - 1] != 0x1.5555555555556p-2 || sum[N - 1] != 0x1.0000000000001p0)
    return 1;
  set_mode(_MM_ROUND_DOWN);
  kernel();
  return quot[N - 1] != 0x1.5555555555555p-2 || sum[N - 1] != 1.0;
}
