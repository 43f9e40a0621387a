/* The rows of a and c alternate in memory; an overlap test must not compare each with each. */
void tall_row_tables(double **c, double **a, double **b, int n, int m) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++)
      for (int k = 0; k < m; k++)
        c[i][j] += a[i][k] * b[k][j];
}
