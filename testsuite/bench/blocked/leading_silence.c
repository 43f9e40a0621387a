/* A search for the first sample above a threshold that leaves by `break`. */
#include <math.h>

long leading_silence(const float *audio, long frames, float threshold) {
  long at = 0;
  while (at < frames) {
    if (fabsf(audio[at]) > threshold)
      break;
    at++;
  }
  return at;
}
