/* C += A B, in the order that GCC vectorizes alone. */
void matmul_ikj(float *restrict c, const float *restrict a, const float *restrict b, int m, int n,
                int p) {
  for (int i = 0; i < m; i++)
    for (int k = 0; k < p; k++)
      for (int j = 0; j < n; j++)
        c[i * n + j] += a[i * p + k] * b[k * n + j];
}
