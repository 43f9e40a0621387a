/* A tridiagonal solve along every row and then every column. The system is the same for all of
   them, and comes factored as `lower`, `upper` and the reciprocals of the pivots. */
void alternating_sweeps(int n, double u[n][n], const double lower[n], const double upper[n],
                        const double scale[n]) {
  for (int i = 0; i < n; i++) {
    for (int j = 1; j < n; j++)
      u[i][j] = (u[i][j] - lower[j] * u[i][j - 1]) * scale[j];
    for (int j = n - 2; j >= 0; j--)
      u[i][j] -= upper[j] * u[i][j + 1];
  }
  for (int j = 0; j < n; j++) {
    for (int i = 1; i < n; i++)
      u[i][j] = (u[i][j] - lower[i] * u[i - 1][j]) * scale[i];
    for (int i = n - 2; i >= 0; i--)
      u[i][j] -= upper[i] * u[i + 1][j];
  }
}
