/* A complex matrix product, which accumulates in memory. */
#include <complex.h>
#include <stddef.h>

void steer_beams(double complex *beam, const double complex *weight, const double complex *signal,
                 size_t beams, size_t sensors, size_t samples) {
  for (size_t b = 0; b < beams; b++)
    for (size_t s = 0; s < sensors; s++)
      for (size_t t = 0; t < samples; t++)
        beam[b * samples + t] += weight[b * sensors + s] * signal[s * samples + t];
}
