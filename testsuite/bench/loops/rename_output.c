/* An output dependence closes the cycle: all but the last store to edge[i + 1] are overwritten. */
void rename_output(float *edge, float *cell, const float *source, int n) {
  for (int i = 0; i < n - 1; i++) {
    edge[i] = cell[i] + source[i];
    cell[i] = cell[i] * 0.5f + source[i];
    edge[i + 1] = cell[i] - edge[i + 1] * source[i];
  }
}
