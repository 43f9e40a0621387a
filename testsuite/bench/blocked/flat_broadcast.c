/* One loop over a matrix, with a factor for each row and an offset for each column. */
#include <stddef.h>

void flat_broadcast(float *restrict y, const float *restrict x, const float *restrict scale,
                    const float *restrict shift, size_t total, size_t cols) {
  for (size_t i = 0; i < total; i++)
    y[i] = x[i] * scale[i / cols] + shift[i % cols];
}
