/* A variable-length array is declared for each row of a product in place. */
void scratch_row(int rows, int n, double *state, const double *transition) {
  for (int r = 0; r < rows; r++) {
    double next[n];
    for (int j = 0; j < n; j++) {
      next[j] = 0;
      for (int k = 0; k < n; k++)
        next[j] += state[r * n + k] * transition[k * n + j];
    }
    for (int j = 0; j < n; j++)
      state[r * n + j] = next[j];
  }
}
