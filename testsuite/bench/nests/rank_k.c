/* The lower triangle of C += alpha A transpose(A), where A is n by m. */
void rank_k(int n, int m, double alpha, double c[n][n], double a[n][m]) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j <= i; j++)
      for (int k = 0; k < m; k++)
        c[i][j] += alpha * a[i][k] * a[j][k];
}
