/* C = alpha transpose(A) transpose(B) + beta C, all n by n with rows `stride` apart. */
void matmul_at_bt(double *c, const double *a, const double *b, long n, long stride, double alpha,
                  double beta) {
  for (long i = 0; i < n; i++)
    for (long j = 0; j < n; j++) {
      double t = 0;
      for (long k = 0; k < n; k++)
        t += a[k * stride + i] * b[j * stride + k];
      c[i * stride + j] = alpha * t + beta * c[i * stride + j];
    }
}
