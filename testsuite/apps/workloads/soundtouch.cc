// Changes the tempo and the pitch of stereo sound.
#include "driver.h"

#include <SoundTouch.h>
#include <algorithm>

void step() {
  constexpr int block = 2048, frames = 60 * block;
  static int16_t sound[2 * frames];
  random_sound(sound, frames, 2);

  soundtouch::SoundTouch processor;
  processor.setSampleRate(44100);
  processor.setChannels(2);
  processor.setTempo(1.15);
  processor.setPitchSemiTones(3);
  float samples[2 * block];
  for (int i = 0; i < frames; i += block) {
    std::transform(sound + 2 * i, sound + 2 * (i + block), samples,
                   [](int16_t sample) { return sample / 32768.0f; });
    processor.putSamples(samples, block);
    while (unsigned count = processor.receiveSamples(samples, block))
      output(samples, 2 * count * sizeof *samples);
  }
}
