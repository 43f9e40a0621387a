/* A tile reads columns 4 KiB apart, which share a cache set. */
void transpose_power_of_two(float *restrict c, const float *restrict a, int m, int n) {
  for (int i = 0; i < m; i++)
    for (int j = 0; j < n; j++)
      c[j * m + i] = a[i * n + j];
}
