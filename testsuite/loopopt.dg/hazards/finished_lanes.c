/* A lane that has left its inner loop raises nothing while the others go on. */
/* { dg-do run } */
/* { dg-option-sets "" "-O2 -march=x86-64 -mno-avx" } */
#include <fenv.h>
#include <stdlib.h>

enum { N = 67 };

/* One more round would overflow, or divide by zero. */
__attribute__((noipa)) void square_up(int n, float *restrict out, const float *restrict in) {
  for (int i = 0; i < n; i++) { /* { dg-loop applied diverge vectorized yes } */
    float x = in[i];
    do
      x *= x;
    while (x < 0x1p60F);
    out[i] = x;
  }
}

__attribute__((noipa)) void count_down(int n, float *restrict out, const float *restrict in) {
  for (int i = 0; i < n; i++) { /* { dg-loop applied diverge vectorized yes } */
    float x = in[i], one = 0;
    do {
      one = x / x;
      x -= one;
    } while (x > 0);
    out[i] = one;
  }
}

__attribute__((optimize("O0"))) int main(void) {
  float in[N], out[N], other[N];
  for (int i = 0; i < N; i++)
    in[i] = i % 3 ? 2 : 256;
  feclearexcept(FE_ALL_EXCEPT);
  square_up(N, out, in);
  count_down(N, other, in);
  for (int i = 0; i < N; i++)
    if (out[i] != 0x1p64F || other[i] != 1)
      abort();
  return fetestexcept(FE_ALL_EXCEPT);
}
