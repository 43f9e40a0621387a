/* Cancels an echo, suppresses noise, and resamples the result from 16 to 44.1 kHz. */
#include "driver.h"

#include <speex/speex_echo.h>
#include <speex/speex_preprocess.h>
#include <speex/speex_resampler.h>

enum { RATE = 16000, FRAME = 160, TAIL = 3200, DELAY = 300, SAMPLES = 200 * FRAME };

void step(void) {
  static int16_t far[SAMPLES], near[SAMPLES];
  random_sound(far, SAMPLES, 1);
  random_sound(near, SAMPLES, 1);
  for (int i = DELAY; i < SAMPLES; i++)
    near[i] = near[i] / 8 + far[i - DELAY] / 2;

  int rate = RATE, error;
  SpeexEchoState *echo = speex_echo_state_init(FRAME, TAIL);
  SpeexPreprocessState *filter = speex_preprocess_state_init(FRAME, RATE);
  SpeexResamplerState *resampler = speex_resampler_init(1, RATE, 44100, 4, &error);
  speex_echo_ctl(echo, SPEEX_ECHO_SET_SAMPLING_RATE, &rate);
  speex_preprocess_ctl(filter, SPEEX_PREPROCESS_SET_ECHO_STATE, echo);
  for (int i = 0; i < SAMPLES; i += FRAME) {
    int16_t clean[FRAME], resampled[3 * FRAME];
    spx_uint32_t taken = FRAME, made = 3 * FRAME;
    speex_echo_cancellation(echo, near + i, far + i, clean);
    speex_preprocess_run(filter, clean);
    error = speex_resampler_process_int(resampler, 0, clean, &taken, resampled, &made);
    require(!error, "resampling");
    output(resampled, made * sizeof *resampled);
  }
  speex_resampler_destroy(resampler);
  speex_preprocess_state_destroy(filter);
  speex_echo_state_destroy(echo);
}
