/* Costly element-wise work beside a running sum. */
void partial_recurrence(double *share, double *total, const double *x, const double *y, int n) {
  for (int i = 1; i < n; i++) {
    share[i] = x[i] / (1 + y[i] * y[i]) + y[i] / (1 + x[i] * x[i]);
    total[i] = total[i - 1] + share[i];
  }
}
