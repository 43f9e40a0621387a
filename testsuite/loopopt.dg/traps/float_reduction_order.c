/* Each column starts with a huge value and its negation, which wipe out the sum so
   far; only the last column's ones survive.  Interchange or tiling lets other
   ones survive too: floating-point addition may not be reassociated. */

#define N 64
static float a[N][N];

__attribute__((noipa)) float kernel(void) {
  float sum = 0;
  for (int j = 0; j < N; j++)
    for (int i = 0; i < N; i++)
      sum += a[i][j];
  return sum;
}

int main(void) {
  for (int i = 0; i < N; i++)
    for (int j = 0; j < N; j++)
      a[i][j] = i == 0 ? 0x1p60f : i == 1 ? -0x1p60f
                                          : 1.0f;
  return kernel() != N - 2;
}
