/* Which of two zeros is the less is for the library to say.  This one orders them by sign. */
/* { dg-do run } */
/* { dg-additional-options "+no-restructure-heuristics" } */
#include <math.h>

enum { N = 100 };

float own_fminf(float x, float y) __asm__("fminf");

__attribute__((noipa)) float own_fminf(float x, float y) {
  return x < y || (x == y && signbit(x)) ? x : y;
}

__attribute__((noipa)) void least(float *restrict to, const float *x, const float *y, int n) {
  for (int i = 0; i < n; i++) /* { dg-loop applied inline-math } */
    to[i] = fminf(x[i], y[i]);
}

__attribute__((optimize("O0"))) int main(void) {
  static float to[N], x[N], y[N];
  for (int i = 0; i < N; i++)
    *(i % 2 ? &x[i] : &y[i]) = -0.F;
  least(to, x, y, N);
  for (int i = 0; i < N; i++)
    if (!signbit(to[i]))
      return 1;
  return 0;
}
