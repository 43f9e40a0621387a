/* A matrix product with the pragma on the loop over columns. */
void ivdep_product(int n, float *c, const float *a, const float *b) {
  for (int i = 0; i < n; i++) {
#pragma GCC ivdep
    for (int j = 0; j < n; j++) {
      float sum = 0;
      for (int k = 0; k < n; k++)
        sum += a[i * n + k] * b[k * n + j];
      c[i * n + j] = sum;
    }
  }
}
