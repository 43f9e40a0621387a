/* The read and the write cross in the middle of the array. */
void split_at_crossing(float *x, const float *offset, int n) {
  for (int i = 0; i < n; i++)
    x[i] = x[n - 1 - i] * 0.5f + offset[i];
}
