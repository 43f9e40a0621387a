/* B = U B in place, where U is upper triangular. */
void triangular_multiply(long n, long m, const float u[n][n], float b[n][m]) {
  for (long i = 0; i < n; i++)
    for (long j = 0; j < m; j++) {
      float sum = 0;
      for (long k = i; k < n; k++)
        sum += u[i][k] * b[k][j];
      b[i][j] = sum;
    }
}
