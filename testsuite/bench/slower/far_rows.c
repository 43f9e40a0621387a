/* An overlap test must not walk the p rows between those that the nest touches. */
void far_rows(float **a, int m, int n, int p) {
  for (int j = 0; j < n; j++)
    for (int i = 0; i < m; i++)
      a[i][j] += a[i + p][j];
}
