/* C = transpose(A) B, where A is p by n and B is p by m. */
void matmul_at_b(int n, int m, int p, double c[n][m], double a[p][n], double b[p][m]) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) {
      c[i][j] = 0;
      for (int k = 0; k < p; k++)
        c[i][j] += a[k][i] * b[k][j];
    }
}
