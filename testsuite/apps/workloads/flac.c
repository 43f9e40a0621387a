/* Encodes stereo sound as `flac -8 --verify` does, which also decodes it. */
#include "driver.h"

#include <FLAC/stream_encoder.h>

enum { FRAMES = 20 * 4096 };

static FLAC__StreamEncoderWriteStatus collect(const FLAC__StreamEncoder *encoder,
                                              const FLAC__byte bytes[], size_t size,
                                              uint32_t samples, uint32_t frame, void *context) {
  output(bytes, size);
  return FLAC__STREAM_ENCODER_WRITE_STATUS_OK;
}

void step(void) {
  static int16_t sound[2 * FRAMES];
  static FLAC__int32 wide[2 * FRAMES];
  random_sound(sound, FRAMES, 2);
  for (int i = 0; i < 2 * FRAMES; i++)
    wide[i] = sound[i];

  FLAC__StreamEncoder *encoder = FLAC__stream_encoder_new();
  FLAC__stream_encoder_set_compression_level(encoder, 8);
  FLAC__stream_encoder_set_verify(encoder, true);
  require(FLAC__stream_encoder_init_stream(encoder, collect, NULL, NULL, NULL, NULL) ==
              FLAC__STREAM_ENCODER_INIT_STATUS_OK,
          "starting");
  require(FLAC__stream_encoder_process_interleaved(encoder, wide, FRAMES), "encoding");
  require(FLAC__stream_encoder_finish(encoder), "finishing");
  FLAC__stream_encoder_delete(encoder);
}
