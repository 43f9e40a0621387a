/* A true and an anti-dependence, both pointing backward (like TSVC s1213). */
void reorder_both(float *left, float *right, const float *bias, const float *gain, int n) {
  for (int i = 1; i < n - 1; i++) {
    left[i] = right[i - 1] - bias[i];
    right[i] = gain[i] * left[i + 1];
  }
}
