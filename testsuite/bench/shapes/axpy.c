/* y += a x, where the arrays may overlap. */
void axpy(float *y, const float *x, float a, int n) {
  for (int i = 0; i < n; i++)
    y[i] += a * x[i];
}
