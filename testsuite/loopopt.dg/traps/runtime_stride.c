/* A runtime stride may be negative or zero.  An overlap check that takes
   [base, base + n * stride) as the range accessed gets an inverted or empty
   range, passes, and lets the two statements be distributed. */
#include <stddef.h>
#include <string.h>

#include "fill.h"

#define N 64
#define SIZE 600
static unsigned buf[2][SIZE], out[2][N];

__attribute__((noipa)) void kernel(unsigned *p, long sp, const unsigned *q, long sq, unsigned *restrict o, long n) {
  for (long i = 0; i < n; i++) {
    p[i * sp] += i + 1;
    o[i] = q[i * sq];
  }
}

static void reference(volatile unsigned *p, long sp, volatile unsigned *q, long sq, volatile unsigned *o, long n) {
  for (long i = 0; i < n; i++) {
    p[i * sp] += i + 1;
    o[i] = q[i * sq];
  }
}

int main(void) {
  for (long sp = -2; sp <= 2; sp++)
    for (long sq = -2; sq <= 2; sq++)
      for (int off = -130; off <= 130; off++) {
        fill(buf[0], sizeof buf[0], 1);
        memcpy(buf[1], buf[0], sizeof buf[0]);
        kernel(buf[0] + 300, sp, buf[0] + 300 + off, sq, out[0], N);
        reference(buf[1] + 300, sp, buf[1] + 300 + off, sq, out[1], N);
        if (memcmp(buf[0], buf[1], sizeof buf[0]) || memcmp(out[0], out[1], sizeof out[0]))
          return 1;
      }
  return 0;
}
