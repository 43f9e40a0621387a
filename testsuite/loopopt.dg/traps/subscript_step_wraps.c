/* The subscript steps by 2^62, so it repeats every fourth iteration.  A
   dependence test over unbounded integers, or one whose own arithmetic
   overflows, finds no carried dependence and allows the loop to be split. */
#include <stddef.h>
#include <stdint.h>

#include "fill.h"

#define N 128
static unsigned table[16], in[N], out[N];

__attribute__((noipa)) void kernel(unsigned *restrict t, unsigned *restrict o, uint64_t n) {
  for (uint64_t i = 0; i < n; i++) {
    uint64_t k = i * ((uint64_t)1 << 62) + 5;
    if (k < 16) {
      o[i] = t[k];
      t[k] = in[i];
    }
  }
}

int main(void) {
  fill(in, sizeof in, 1);
  kernel(table, out, N);
  for (int i = 0; i < N; i++)
    if (out[i] != (i % 4 || i == 0 ? 0 : in[i - 4]))
      return 1;
  return table[5] != in[N - 4];
}
