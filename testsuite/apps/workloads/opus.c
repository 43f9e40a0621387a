/* Encodes and decodes music, which goes through CELT, and speech, which goes through SILK. */
#include "driver.h"

#include <opus.h>

enum { PACKETS = 40, LONGEST = 2 * 960 };

static void transmit(int rate, int channels, int application, int signal, int bit_rate) {
  static int16_t sound[PACKETS * LONGEST], decoded[LONGEST];
  int frames = rate / 50, error;
  random_sound(sound, PACKETS * frames, channels);
  OpusEncoder *encoder = opus_encoder_create(rate, channels, application, &error);
  OpusDecoder *decoder = opus_decoder_create(rate, channels, &error);
  require(encoder && decoder, "starting");
  opus_encoder_ctl(encoder, OPUS_SET_BITRATE(bit_rate));
  opus_encoder_ctl(encoder, OPUS_SET_SIGNAL(signal));
  for (int i = 0; i < PACKETS; i++) {
    unsigned char packet[1500];
    int size = opus_encode(encoder, sound + i * frames * channels, frames, packet, sizeof packet);
    require(size > 0, "encoding");
    require(opus_decode(decoder, packet, size, decoded, frames, 0) == frames, "decoding");
    output(packet, size);
    output(decoded, frames * channels * sizeof *decoded);
  }
  opus_decoder_destroy(decoder);
  opus_encoder_destroy(encoder);
}

void step(void) {
  transmit(48000, 2, OPUS_APPLICATION_AUDIO, OPUS_SIGNAL_MUSIC, 128000);
  transmit(16000, 1, OPUS_APPLICATION_VOIP, OPUS_SIGNAL_VOICE, 20000);
}
