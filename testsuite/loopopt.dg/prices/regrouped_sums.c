/* Where GCC may regroup sums, a few of them are faster in its vectors than side by side in ours. */
/* { dg-do run } */
/* { dg-option-sets "-ffast-math +count-versions" } */
#include <assert.h>

unsigned long loopopt_version_counts[2];
static float in[400], taps[64], out[300];

__attribute__((noipa)) void filter(float *y, const float *x, const float *h, int n, int count) {
  for (int i = 0; i < n; i++) { /* { dg-loop applied register-block } */
    float sum = 0;
    for (int k = 0; k < count; k++)
      sum += h[k] * x[i + k];
    y[i] = sum;
  }
}

__attribute__((noipa)) static int runs_new_code(int n) {
  loopopt_version_counts[0] = loopopt_version_counts[1] = 0;
  filter(out, in, taps, n, 64);
  assert(loopopt_version_counts[0] + loopopt_version_counts[1] == 1);
  return loopopt_version_counts[1] == 1;
}

int main(void) {
  assert(!runs_new_code(17) && !runs_new_code(31) && runs_new_code(300));
}
