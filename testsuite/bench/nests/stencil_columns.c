/* The seven-point Laplacian, with the loops in the order x, y, z and the grid stored by z, y, x. */
#ifndef N
#define N 180
#endif
float field[N][N][N], laplacian[N][N][N];

void stencil_columns(void) {
  for (int x = 1; x < N - 1; x++)
    for (int y = 1; y < N - 1; y++)
      for (int z = 1; z < N - 1; z++)
        laplacian[z][y][x] = field[z][y][x - 1] + field[z][y][x + 1] + field[z][y - 1][x] +
                             field[z][y + 1][x] + field[z - 1][y][x] + field[z + 1][y][x] -
                             6 * field[z][y][x];
}
