/* Encodes a picture as a lossy WebP, and a corner of it as a lossless one. */
#include "driver.h"

#include <webp/encode.h>

enum { WIDTH = 320, HEIGHT = 240, CORNER = 64 };

static void finish(uint8_t *file, size_t size) {
  require(size > 0, "encoding");
  output(file, size);
  WebPFree(file);
}

void step(void) {
  static uint8_t picture[3 * WIDTH * HEIGHT];
  random_picture(picture, WIDTH, HEIGHT);
  uint8_t *file;
  size_t size = WebPEncodeRGB(picture, WIDTH, HEIGHT, 3 * WIDTH, 80, &file);
  finish(file, size);
  size = WebPEncodeLosslessRGB(picture, CORNER, CORNER, 3 * WIDTH, &file);
  finish(file, size);
}
