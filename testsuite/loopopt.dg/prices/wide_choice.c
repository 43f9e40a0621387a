/* A choice between longs by a test of words must widen its mask, and then gains nothing on GCC's
   narrower vectors. */
/* { dg-require x86 gcc<=12 } */
/* { dg-options "-O3" } */

#define SIZE(x) ((unsigned)((x) < 0 ? -(x) : (x)))

void errors(unsigned long *totals, const int *x, int n) {
  unsigned long first = 0, second = 0, third = 0;
  for (int i = 0; i < n; i++) { /* { dg-loop applied "" vectorized yes } */
    first += SIZE(x[i]);
    second += SIZE(x[i] - x[i - 1]);
    third += SIZE(x[i] - 2 * x[i - 1] + x[i - 2]);
  }
  totals[0] = first;
  totals[1] = second;
  totals[2] = third;
}
