/* A recurrence with unit stride, which an interchange turns into strided code. */
enum { SIDE = 37 };
double bands[5][SIDE][SIDE][SIDE], sides[3][SIDE][SIDE][SIDE];

void line_solve(int ni, int nj, int nk) {
  for (int i = 1; i < ni - 1; i++)
    for (int j = 1; j < nj - 1; j++)
      for (int k = 0; k < nk - 2; k++) {
        double p = 1 / bands[2][i][j][k], u = bands[3][i][j][k] *= p, v = bands[4][i][j][k] *= p;
        for (int c = 0; c < 3; c++)
          sides[c][i][j][k] *= p;
        for (int d = 1; d <= 2; d++) {
          double l = bands[2 - d][i][j][k + d];
          bands[3 - d][i][j][k + d] -= l * u;
          bands[4 - d][i][j][k + d] -= l * v;
          for (int c = 0; c < 3; c++)
            sides[c][i][j][k + d] -= l * sides[c][i][j][k];
        }
      }
}
