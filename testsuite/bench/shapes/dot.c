/* A sum that only -Ofast may reorder. */
void dot(float *total, const float *x, const float *y, int n) {
  float sum = 0;
  for (int i = 0; i < n; i++)
    sum += x[i] * y[i];
  *total = sum;
}
