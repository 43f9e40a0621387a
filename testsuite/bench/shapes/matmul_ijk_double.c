/* C += A B, summed in memory. */
void matmul_ijk_double(double *restrict c, const double *restrict a, const double *restrict b,
                       int m, int n, int p) {
  for (int i = 0; i < m; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < p; k++)
        c[i * n + j] += a[i * p + k] * b[k * n + j];
}
