/* Buffers stay within the limits that the user sets on a frame. */
/* { dg-option-sets "-Wframe-larger-than=1024" "-Wstack-usage=1024" "-Wlarger-than=512" } */

void product(int n, double *c, const double *a, const double *b) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      double sum = 0;
      for (int k = 0; k < n; k++)
        sum += a[i * n + k] * b[j * n + k];
      c[i * n + j] = sum;
    }
}

void smooth(int n, const float *a, const float *b, const float *c, float *out) {
  float s = 0;
  for (int i = 0; i < n; i++) {
    s = s * 0.5F + b[i] / c[i] / a[i] / b[i + 1];
    out[i] = s;
  }
}
