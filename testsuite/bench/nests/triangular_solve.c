/* Solves U X = B by back substitution, one right-hand side after another. */
void triangular_solve(double *x, const double *u, const double *b, int n, int m) {
  for (int j = 0; j < m; j++)
    for (int i = n - 1; i >= 0; i--) {
      double rest = b[i * m + j];
      for (int k = i + 1; k < n; k++)
        rest -= u[i * n + k] * x[k * m + j];
      x[i * m + j] = rest / u[i * n + i];
    }
}
