void running_sum(float *x, const float *y, int n) {
  for (int i = 1; i < n; i++)
    x[i] = x[i - 1] + y[i];
}
