/* Both indices and a scalar are used after the nest.  The memory accesses allow
   interchange, but when exactly one loop is empty the swapped nest leaves other
   final values, as does replacing them with the loop bounds. */

#define N 80
static unsigned a[N][N];
struct finals {
  int i, j, last;
};

__attribute__((noipa)) struct finals kernel(int rows, int cols) {
  int i = -7, j, last = -9;
  for (j = 0; j < cols; j++)
    for (i = 0; i < rows; i++) {
      a[i][j] += 1;
      last = i * 100 + j;
    }
  return (struct finals){i, j, last};
}

int main(void) {
  static const int sizes[] = {N, 67, 1, 0, -2};
  for (int r = 0; r < 5; r++)
    for (int c = 0; c < 5; c++) {
      int rows = sizes[r], cols = sizes[c];
      struct finals f = kernel(rows, cols);
      if (f.j != (cols > 0 ? cols : 0) || f.i != (cols <= 0 ? -7 : rows > 0 ? rows
                                                                            : 0))
        return 1;
      if (f.last != (rows > 0 && cols > 0 ? (rows - 1) * 100 + cols - 1 : -9))
        return 2;
    }
  return a[0][0] != 9 || a[N - 1][N - 1] != 1;
}
