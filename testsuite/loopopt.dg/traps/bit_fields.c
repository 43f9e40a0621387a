/* Bit-fields have no byte address and truncate what is stored.  Forwarding the
   constant untruncated is wrong, and dropping these references from dependence
   analysis hides the low -> mid -> low cycle that forbids distribution. */
#include <string.h>

#define N 100
struct cell {
  unsigned low : 3;
  unsigned mid : 7;
  signed high : 5;
};
static struct cell cells[2][N + 1];
static int out[2][N];

__attribute__((noipa)) void kernel(struct cell *restrict c, int *restrict o, int n) {
  for (int i = 0; i < n; i++) {
    int k = 29;
    c[i].low = c[i].mid + i;
    c[i].high = k;
    c[i + 1].mid = c[i].low * 37 + i;
    o[i] = c[i].high + c[i].mid;
  }
}

static void reference(volatile struct cell *c, volatile int *o, int n) {
  for (int i = 0; i < n; i++) {
    int k = 29;
    c[i].low = c[i].mid + i;
    c[i].high = k;
    c[i + 1].mid = c[i].low * 37 + i;
    o[i] = c[i].high + c[i].mid;
  }
}

int main(void) {
  kernel(cells[0], out[0], N);
  reference(cells[1], out[1], N);
  for (int i = 0; i <= N; i++)
    if (cells[0][i].low != cells[1][i].low || cells[0][i].mid != cells[1][i].mid ||
        cells[0][i].high != cells[1][i].high)
      return 1;
  return memcmp(out[0], out[1], sizeof out[0]) != 0;
}
