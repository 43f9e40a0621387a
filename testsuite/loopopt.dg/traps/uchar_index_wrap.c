/* The unsigned char subscript comes back to each element after 256 iterations.
   Modelled as start + i it gives only a same-iteration dependence, and
   distributing the two statements makes every read see the final sum. */
#include <stddef.h>
#include <string.h>

#include "fill.h"

#define N 700
static unsigned ring[2][256], in[N], out[2][N];

__attribute__((noipa)) void kernel(unsigned *restrict r, unsigned *restrict o, unsigned char k, int n) {
  for (int i = 0; i < n; i++, k++) {
    r[k] += in[i];
    o[i] = r[k];
  }
}

static void reference(volatile unsigned *r, volatile unsigned *o, unsigned char k, int n) {
  for (int i = 0; i < n; i++, k++) {
    r[k] += in[i];
    o[i] = r[k];
  }
}

int main(void) {
  fill(in, sizeof in, 1);
  kernel(ring[0], out[0], 200, N);
  reference(ring[1], out[1], 200, N);
  return memcmp(ring[0], ring[1], sizeof ring[0]) || memcmp(out[0], out[1], sizeof out[0]);
}
