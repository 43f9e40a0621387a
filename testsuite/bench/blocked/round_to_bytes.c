/* Intensities are rounded by lrintf, and then clamped as integers. */
#include <math.h>

void round_to_bytes(unsigned char *dst, const float *src, const float *end) {
  while (src != end) {
    long level = lrintf(*src++ * 255.0f);
    if (level < 0)
      level = 0;
    if (level > 255)
      level = 255;
    *dst++ = (unsigned char)level;
  }
}
