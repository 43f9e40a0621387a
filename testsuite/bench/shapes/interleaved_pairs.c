/* Products of complex numbers, stored as pairs. */
void interleaved_pairs(float *c, const float *a, const float *b, int n) {
  for (int i = 0; i < n; i++) {
    float re = a[2 * i] * b[2 * i] - a[2 * i + 1] * b[2 * i + 1];
    float im = a[2 * i] * b[2 * i + 1] + a[2 * i + 1] * b[2 * i];
    c[2 * i] = re;
    c[2 * i + 1] = im;
  }
}
