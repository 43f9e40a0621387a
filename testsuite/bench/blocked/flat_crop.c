/* One loop over the pixels of a window, which subtracts the black level. */
#include <stdint.h>

struct window {
  int left, top, width, height;
};

void flat_crop(uint16_t *out, const uint16_t *frame, int pitch, const struct window *w, int black) {
  int pixels = w->width * w->height;
  for (int p = 0; p < pixels; ++p) {
    int row = p / w->width;
    int col = p % w->width;
    int value = frame[(w->top + row) * pitch + w->left + col] - black;
    out[p] = value > 0 ? value : 0;
  }
}
