/* A flag chooses whether each row is read forwards or backwards. */
#include <stdbool.h>
#include <stdint.h>

void flipped_sprite(uint32_t *screen, int pitch, const uint32_t *sprite, int w, int h, bool flip) {
  for (int y = 0; y < h; y++)
    for (int x = 0; x < w; x++)
      screen[y * pitch + x] = sprite[y * w + (flip ? w - 1 - x : x)] | 0xff000000u;
}
