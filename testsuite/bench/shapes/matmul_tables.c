/* C += A B, each matrix held as a table of pointers to its rows. */
void matmul_tables(double **c, double **a, double **b, int m, int n, int p) {
  for (int i = 0; i < m; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < p; k++)
        c[i][j] += a[i][k] * b[k][j];
}
