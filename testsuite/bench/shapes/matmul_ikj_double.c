/* C += A B along the rows, where the matrices may overlap. */
void matmul_ikj_double(double *c, const double *a, const double *b, int m, int n, int p) {
  for (int i = 0; i < m; i++)
    for (int k = 0; k < p; k++)
      for (int j = 0; j < n; j++)
        c[i * n + j] += a[i * p + k] * b[k * n + j];
}
