/* Hoisting an invariant division or load above the loop's entry test makes it
   run when the loop has no iterations; the divisor is then zero and the
   pointer null.  The same holds for an empty inner loop of a running nest. */
#include <stddef.h>

#define N 100
static int out[N];

__attribute__((noipa)) void divide(int *restrict o, int n, int x, int d) {
  for (int i = 0; i < n; i++)
    o[i] = x / d + i;
}

__attribute__((noipa)) void load(int *restrict o, int n, int m, const int *restrict p) {
  for (int i = 0; i < n; i++) {
    o[i] = i;
    for (int j = 0; j < m; j++)
      o[i] += *p ^ j;
  }
}

int main(void) {
  int v = 5;
  divide(out, 0, 7, 0);
  divide(out, -3, 7, 0);
  divide(out, N, 70, 7);
  if (out[0] != 10 || out[N - 1] != N + 9)
    return 1;
  load(out, N, 0, NULL);
  if (out[N - 1] != N - 1)
    return 2;
  load(out, N, 64, &v);
  return out[N - 1] != N - 1 + 63 * 64 / 2;
}
