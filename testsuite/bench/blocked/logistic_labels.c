/* A nest that calls expf and stores through a pointer to int. */
#include <math.h>
#include <stddef.h>

void logistic_labels(float *chance, int *label, const float *features, const float *theta,
                     size_t samples, size_t width) {
  for (size_t s = 0; s < samples; s++, features += width) {
    float z = 0;
    for (size_t f = 0; f < width; f++)
      z += theta[f] * features[f];
    chance[s] = 1.0f / (1.0f + expf(-z));
    label[s] = chance[s] >= 0.5f;
  }
}
