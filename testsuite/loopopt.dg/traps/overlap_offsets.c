/* Distribution moves a statement across all iterations, so its overlap check
   must cover both whole ranges.  A vector-length distance test, or a range that
   stops at the start of the last element, passes for some offset tried here. */
#include <stddef.h>
#include <string.h>

#include "fill.h"

#define N 80
#define SIZE 300
static unsigned buf[2][SIZE], acc[2][N + 1];

__attribute__((noipa)) void kernel(unsigned *p, const unsigned *q, unsigned *restrict s, int n) {
  for (int i = 0; i < n; i++) {
    p[i] = p[i] * 5 + 1;
    s[i + 1] = s[i] * 3 + q[i];
  }
}

static void reference(volatile unsigned *p, volatile unsigned *q, volatile unsigned *s, int n) {
  for (int i = 0; i < n; i++) {
    p[i] = p[i] * 5 + 1;
    s[i + 1] = s[i] * 3 + q[i];
  }
}

int main(void) {
  for (int off = -N - 2; off <= N + 2; off++) {
    fill(buf[0], sizeof buf[0], 1);
    fill(buf[1], sizeof buf[1], 1);
    kernel(buf[0] + 100, buf[0] + 100 + off, acc[0], N);
    reference(buf[1] + 100, buf[1] + 100 + off, acc[1], N);
    if (memcmp(buf[0], buf[1], sizeof buf[0]) || memcmp(acc[0], acc[1], sizeof acc[0]))
      return 1;
  }
  return 0;
}
