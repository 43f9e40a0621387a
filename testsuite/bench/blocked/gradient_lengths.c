/* A square root that may set errno, though its argument is never negative. */
#include <math.h>

void gradient_lengths(float *length, const float *gx, const float *gy, int count) {
  for (int i = 0; i < count; i++)
    length[i] = sqrtf(gx[i] * gx[i] + gy[i] * gy[i]);
}
