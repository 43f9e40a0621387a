/* Constant propagation may not fold x + 0.0, x * 0.0, x - x or x == x, merge
   0.0 with -0.0 at a PHI, or replace x with 0.0 where x == 0.0 is known.  Each
   changes the result for a negative zero, an infinity or a NaN. */
#include <string.h>

#define N 64
static double in[N], out[6][N];

__attribute__((noipa)) void kernel(void) {
  double zero = 0.0, carried = 0.0;
  for (int i = 0; i < N; i++) {
    double x = in[i];
    out[0][i] = x + zero;
    out[1][i] = x * zero;
    out[2][i] = x - x;
    out[3][i] = x == x;
    out[4][i] = x == zero ? x : 1.0;
    out[5][i] = carried;
    carried = -carried;
  }
}

static int same(double x, double y) {
  return (x != x && y != y) || !memcmp(&x, &y, sizeof x);
}

int main(void) {
  const double nan = __builtin_nan(""), values[4] = {-0.0, -2.0, __builtin_inf(), nan};
  const double expect[6][4] = {
      {0.0, -2.0, __builtin_inf(), nan}, {-0.0, -0.0, nan, nan}, {0.0, 0.0, nan, nan}, {1.0, 1.0, 1.0, 0.0}, {-0.0, 1.0, 1.0, 1.0}, {0.0, -0.0, 0.0, -0.0}};
  for (int i = 0; i < N; i++)
    in[i] = values[i % 4];
  kernel();
  for (int k = 0; k < 6; k++)
    for (int i = 0; i < N; i++)
      if (!same(out[k][i], expect[k][i % 4]))
        return k + 1;
  return 0;
}
