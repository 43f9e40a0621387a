/* y += a x, where the arrays are known to be apart. */
void axpy_restrict(float *restrict y, const float *restrict x, float a, int n) {
  for (int i = 0; i < n; i++)
    y[i] += a * x[i];
}
