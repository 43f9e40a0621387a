/* A full convolution, whose inner bounds keep both subscripts in range. */
#include <stddef.h>

void clipped_taps(const float *x, size_t nx, const float *h, size_t nh, float *y) {
  for (size_t n = 0; n < nx + nh - 1; n++) {
    size_t first = n >= nx ? n - nx + 1 : 0;
    size_t last = n < nh - 1 ? n : nh - 1;
    y[n] = 0;
    for (size_t k = first; k <= last; k++)
      y[n] += h[k] * x[n - k];
  }
}
