/* C = A transpose(B). */
void matmul_a_bt_double(double *restrict c, const double *restrict a, const double *restrict b,
                        int m, int n, int p) {
  for (int i = 0; i < m; i++)
    for (int j = 0; j < n; j++) {
      double sum = 0;
      for (int k = 0; k < p; k++)
        sum += a[i * p + k] * b[j * p + k];
      c[i * n + j] = sum;
    }
}
