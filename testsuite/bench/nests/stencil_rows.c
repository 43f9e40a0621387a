/* One step of the five-point heat equation. It is already in the best order. */
void stencil_rows(int n, double next[n][n], double now[n][n], double rate) {
  for (int i = 1; i < n - 1; i++)
    for (int j = 1; j < n - 1; j++)
      next[i][j] = now[i][j] + rate * (now[i - 1][j] + now[i + 1][j] + now[i][j - 1] +
                                       now[i][j + 1] - 4 * now[i][j]);
}
