/* Dynamic time warping: the cheapest alignment of two series. */
#include <math.h>

void time_warp(int n, int m, const float *x, const float *y, float *cost) {
  for (int i = 1; i < n; i++)
    for (int j = 1; j < m; j++) {
      float best = cost[(i - 1) * m + j - 1];
      if (cost[(i - 1) * m + j] < best)
        best = cost[(i - 1) * m + j];
      if (cost[i * m + j - 1] < best)
        best = cost[i * m + j - 1];
      cost[i * m + j] = fabsf(x[i] - y[j]) + best;
    }
}
