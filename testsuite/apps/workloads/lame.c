/* Encodes two streams of stereo sound as MP3, at a constant and at a variable bit rate. */
#include "driver.h"

#include <lame.h>

enum { FRAMES = 24 * 1152 };

static lame_t start(vbr_mode mode) {
  lame_t encoder = lame_init();
  lame_set_VBR(encoder, mode);
  require(lame_init_params(encoder) >= 0, "starting");
  return encoder;
}

void step(void) {
  static lame_t encoders[2];
  static int16_t sound[2 * FRAMES];
  static unsigned char bytes[2 * FRAMES];
  random_sound(sound, FRAMES, 2);
  for (int i = 0; i < 2; i++) {
    if (!encoders[i])
      encoders[i] = start(i ? vbr_default : vbr_off);
    int size = lame_encode_buffer_interleaved(encoders[i], sound, FRAMES, bytes, sizeof bytes);
    require(size > 0, "encoding");
    output(bytes, size);
  }
}
