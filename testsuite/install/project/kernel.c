void running_sum(int *x, const int *y, int n) {
  for (int i = 1; i < n; i++)
    x[i] = x[i - 1] + y[i];
}
