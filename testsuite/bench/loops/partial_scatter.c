/* Costly element-wise work that feeds an indirect update.  No run-time test can tell how far BINS
 * extends, so it must be restrict. */
void partial_scatter(float *restrict bins, const int *bin, const float *x, const float *y, int n) {
  for (int i = 0; i < n; i++)
    bins[bin[i]] += x[i] / (1 + y[i] * y[i]) + y[i] / (1 + x[i] * x[i]);
}
