/* The upper triangle of C += transpose(A) B + transpose(B) A, where A and B are m by n. */
void rank_2k(float *c, const float *a, const float *b, unsigned n, unsigned m) {
  for (unsigned i = 0; i < n; i++)
    for (unsigned j = i; j < n; j++) {
      float sum = c[i * n + j];
      for (unsigned k = 0; k < m; k++)
        sum += a[k * n + i] * b[k * n + j] + b[k * n + i] * a[k * n + j];
      c[i * n + j] = sum;
    }
}
