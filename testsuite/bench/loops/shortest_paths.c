/* All-pairs shortest paths: the inner loop reads d[i][k] and writes it when j reaches k. */
void shortest_paths(int *d, int n) {
  for (int k = 0; k < n; k++)
    for (int i = 0; i < n; i++)
      for (int j = 0; j < n; j++) {
        int through = d[i * n + k] + d[k * n + j];
        d[i * n + j] = through < d[i * n + j] ? through : d[i * n + j];
      }
}
