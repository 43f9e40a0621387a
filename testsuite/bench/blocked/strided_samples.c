/* Converts samples through pointers that advance by run-time steps, both of which are 1. */
#include <stddef.h>

void strided_samples(float *dst, ptrdiff_t dst_step, const short *src, ptrdiff_t src_step,
                     size_t count) {
  while (count--) {
    *dst = *src * (1.0f / 32768);
    src += src_step;
    dst += dst_step;
  }
}
