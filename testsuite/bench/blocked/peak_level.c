/* The greatest magnitude, by fmaxf. */
#include <math.h>

float peak_level(const float *sample, const float *end) {
  float peak = 0.0f;
  while (sample < end)
    peak = fmaxf(peak, fabsf(*sample++));
  return peak;
}
