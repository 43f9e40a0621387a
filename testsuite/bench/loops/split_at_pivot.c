/* The loop overwrites its own pivot, once. */
void split_at_pivot(float *x, const float *offset, int n, int pivot) {
  for (int i = 0; i < n; i++)
    x[i] = offset[i] - x[pivot];
}
