/* A switch on an argument, for every byte. */
#include <stdint.h>

enum mode { NORMAL, MULTIPLY, SCREEN, DARKEN, LIGHTEN, ADD };

void blend_modes(uint8_t *restrict out, const uint8_t *base, const uint8_t *top, int count,
                 enum mode mode) {
  for (int i = 0; i < count; i++) {
    int a = base[i], b = top[i], mixed;
    switch (mode) {
    case MULTIPLY:
      mixed = a * b / 255;
      break;
    case SCREEN:
      mixed = 255 - (255 - a) * (255 - b) / 255;
      break;
    case DARKEN:
      mixed = a < b ? a : b;
      break;
    case LIGHTEN:
      mixed = a > b ? a : b;
      break;
    case ADD:
      mixed = a + b > 255 ? 255 : a + b;
      break;
    default:
      mixed = b;
    }
    out[i] = mixed;
  }
}
