/* Stencils that are swept many times.  A tile that takes several sweeps must lean back by an
   element for each; an upright one reads neighbours that are some sweeps ahead or behind. */
#include <string.h>

#include "fill.h"

enum { ELEMENTS = 10000 };

static inline __attribute__((always_inline)) void sweep(int sweeps, int n, int m, unsigned *restrict a, unsigned *restrict b) {
  for (int t = 0; t < sweeps; t++)
    for (int i = 1; i < n - 1; i++)
      for (int j = 1; j < m - 1; j++)
        a[i * m + j] = (a[(i - 1) * m + j] + a[(i + 1) * m + j] + a[i * m + j - 1] + a[i * m + j + 1]) / 4 + b[i * m + j];
  for (int t = 0; t < sweeps; t++) {
    for (int i = 1; i < n * m - 1; i++)
      b[i] = a[i - 1] + 3 * a[i] + a[i + 1];
    for (int i = 1; i < n * m - 1; i++)
      a[i] = b[i - 1] + 5 * b[i] + b[i + 1];
  }
}

__attribute__((noipa)) void kernel(int sweeps, int n, int m, unsigned *restrict a, unsigned *restrict b) {
  sweep(sweeps, n, m, a, b);
}

__attribute__((noipa, optimize("O0"))) static void reference(int sweeps, int n, int m, unsigned *a, unsigned *b) {
  sweep(sweeps, n, m, a, b);
}

int main(void) {
  static const int sizes[][2] = {{2, 2}, {3, 3}, {4, 2500}, {21, 67}, {90, 110}, {270, 35}};
  static unsigned a[2][ELEMENTS], expect[2][ELEMENTS];
  for (unsigned s = 0; s < sizeof sizes / sizeof *sizes; s++)
    for (int sweeps = 0; sweeps <= 40; sweeps = 3 * sweeps + 1) {
      fill(a, sizeof a, s);
      fill(expect, sizeof expect, s);
      kernel(sweeps, sizes[s][0], sizes[s][1], a[0], a[1]);
      reference(sweeps, sizes[s][0], sizes[s][1], expect[0], expect[1]);
      if (memcmp(a, expect, sizeof a))
        return 1;
    }
  return 0;
}
