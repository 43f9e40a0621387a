/* Counts and sums the bytes above a threshold, in wider accumulators. */
#include <stdint.h>

struct exposure {
  uint64_t count, total;
};

struct exposure bright_pixels(const uint8_t *pixel, const uint8_t *end, uint8_t threshold) {
  struct exposure e = {0, 0};
  for (; pixel != end; ++pixel)
    if (*pixel > threshold) {
      e.count++;
      e.total += *pixel;
    }
  return e;
}
