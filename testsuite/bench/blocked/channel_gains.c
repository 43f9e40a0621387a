/* Interleaved samples with a fixed-point gain for each of a few channels. */
#include <stdint.h>

void channel_gains(int16_t *restrict out, const int16_t *restrict in, const int16_t *gain,
                   unsigned frames, unsigned channels) {
  while (frames--)
    for (unsigned ch = 0; ch < channels; ch++)
      *out++ = (*in++ * gain[ch]) >> 15;
}
