/* A five-point blur of bytes that repeats the pixels of the border. */
#include <stdint.h>

#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))

void soften_clamped(uint8_t *restrict dst, const uint8_t *restrict src, int width, int height) {
  for (int y = 0; y < height; y++) {
    const uint8_t *above = src + MAX(y - 1, 0) * width;
    const uint8_t *row = src + y * width;
    const uint8_t *below = src + MIN(y + 1, height - 1) * width;
    for (int x = 0; x < width; x++) {
      int sides = row[MAX(x - 1, 0)] + row[MIN(x + 1, width - 1)];
      *dst++ = (4 * row[x] + sides + above[x] + below[x] + 4) >> 3;
    }
  }
}
