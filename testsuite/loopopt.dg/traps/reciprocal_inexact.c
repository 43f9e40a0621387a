/* x * (1 / d) rounds twice, so it may replace x / d only with -freciprocal-math
   or an exactly representable reciprocal.  A power of two is not enough: the
   reciprocal of the subnormal 0x1p-140f overflows to infinity. */

#define N 128
static float in[N], out[N];

__attribute__((noipa)) void by_argument(float d) {
  for (int i = 0; i < N; i++)
    out[i] = in[i] / d;
}

__attribute__((noipa)) void by_tiny_constant(void) {
  float d = 0x1p-140f;
  for (int i = 0; i < N; i++)
    out[i] = in[i] / d;
}

int main(void) {
  for (int d = 1; d < 64; d++) {
    for (int i = 0; i < N; i++)
      in[i] = i * d;
    by_argument(d);
    for (int i = 0; i < N; i++)
      if (out[i] != i)
        return 1;
  }
  for (int i = 0; i < N; i++)
    in[i] = i * 0x1p-120f;
  by_tiny_constant();
  for (int i = 0; i < N; i++)
    if (out[i] != i * 0x1p20f)
      return 2;
  return 0;
}
