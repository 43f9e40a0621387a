/* p[up[i] * w + j] has unit stride, and must not become a gather. */
void row_from_table(float *restrict y, const float *restrict p, const int *restrict up,
                    const int *restrict down, int h, int w) {
  for (int i = 0; i < h; i++)
    for (int j = 0; j < w; j++) {
      int k = i * w + j;
      y[k] = 1 / (p[up[i] * w + j] + p[down[i] * w + j] - p[k]);
      if (y[k] < 0)
        y[k] = 0;
      else if (y[k] > 1)
        y[k] = 1;
    }
}
