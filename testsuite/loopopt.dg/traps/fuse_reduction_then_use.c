/* Each loop over a row needs the finished reduction of the loop before it.  Fusion, or taking the
   loops in turn for each strip of the row, divides by a maximum or a sum of only a part. */
#include <string.h>

#include "fill.h"

enum { MOST_ROWS = 150,
       ELEMENTS = 8000 };

static inline __attribute__((always_inline)) void normalize(int n, int m, float *a, float *sums) {
  for (int i = 0; i < n; i++) {
    float greatest = 0;
    for (int j = 0; j < m; j++)
      greatest = a[i * m + j] > greatest ? a[i * m + j] : greatest;
    sums[i] = 0;
    for (int j = 0; j < m; j++) {
      a[i * m + j] /= greatest;
      sums[i] += a[i * m + j];
    }
    for (int j = 0; j < m; j++)
      a[i * m + j] /= sums[i];
  }
}

__attribute__((noipa)) void kernel(int n, int m, float *a, float *sums) {
  normalize(n, m, a, sums);
}

__attribute__((noipa, optimize("O0"))) static void reference(int n, int m, float *a, float *sums) {
  normalize(n, m, a, sums);
}

int main(void) {
  static const int sizes[][2] = {{0, 9}, {9, 0}, {1, 1}, {3, 2600}, {23, 290}, {64, 64}, {MOST_ROWS, 35}};
  static float a[ELEMENTS + MOST_ROWS], expect[ELEMENTS + MOST_ROWS];
  static unsigned short dice[ELEMENTS];
  for (unsigned s = 0; s < sizeof sizes / sizeof *sizes; s++) {
    fill(dice, sizeof dice, s);
    for (int i = 0; i < ELEMENTS; i++)
      a[i] = expect[i] = 1 + dice[i] / 3.0F;
    kernel(sizes[s][0], sizes[s][1], a, a + ELEMENTS);
    reference(sizes[s][0], sizes[s][1], expect, expect + ELEMENTS);
    if (memcmp(a, expect, sizeof a))
      return 1;
  }
  return 0;
}
