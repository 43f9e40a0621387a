/* What the driver offers a workload, and asks of it. */
#ifndef APPS_DRIVER_H
#define APPS_DRIVER_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Some 25 ms of work on new random input, all of whose results go to output(). */
void step(void);

void output(const void *data, size_t size);
/* Ends the program unless the condition holds. */
void require(int condition, const char *what);

/* In [0, limit). */
uint32_t random_below(uint32_t limit);
/* In [-1, 1). */
void random_doubles(double *values, size_t count);
/* Decaying tones over a little noise, with the channels interleaved. */
void random_sound(int16_t *samples, size_t frames, int channels);
/* Gradients, edges and a little noise, at three bytes a pixel. */
void random_picture(uint8_t *pixels, int width, int height);

#ifdef __cplusplus
}
#endif

#endif
