/* a[i * ld + j] is a 2-D access only while the columns fit within |ld|.  With a
   smaller, zero or negative ld the rows overlap, so delinearising without a
   check hides a (<,>) dependence and the tempting interchange is wrong. */
#include <stddef.h>
#include <string.h>

#include "fill.h"

#define N 64
static unsigned buf[2][2 * N * (N + 3)];

__attribute__((noipa)) void kernel(unsigned *a, int rows, int cols, int ld) {
  for (int j = 0; j < cols; j++)
    for (int i = 0; i < rows; i++)
      a[i * ld + j] = a[i * ld + j] * 3 + j;
}

static void reference(volatile unsigned *a, int rows, int cols, int ld) {
  for (int j = 0; j < cols; j++)
    for (int i = 0; i < rows; i++)
      a[i * ld + j] = a[i * ld + j] * 3 + j;
}

int main(void) {
  static const int lds[] = {N + 1, N, N - 1, N / 2, 1, 0, -1, 1 - N, -N};
  for (int t = 0; t < 9; t++) {
    fill(buf[0], sizeof buf[0], t);
    fill(buf[1], sizeof buf[1], t);
    kernel(buf[0] + N * N, N, N, lds[t]);
    reference(buf[1] + N * N, N, N, lds[t]);
    if (memcmp(buf[0], buf[1], sizeof buf[0]))
      return 1;
  }
  return 0;
}
