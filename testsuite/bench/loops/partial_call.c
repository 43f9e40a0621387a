/* Costly element-wise work beside a library call. */
#include <math.h>

void partial_call(float *wave, float *envelope, const float *phase, const float *time, int n) {
  for (int i = 0; i < n; i++) {
    float t = time[i];
    envelope[i] = t / (1 + t * t) + 1 / (2 + t) - 1 / (3 + t);
    wave[i] = sinf(phase[i]);
  }
}
