/* Direction (=,<): the inner loop carries a recurrence down a column and the
   columns are independent.  Legal: delinearise with 0 <= x < width, which the
   loop bound gives, and interchange to a parallel unit-stride inner loop. */
void column_scan_runtime_width(float *restrict acc, const float *restrict in, int height,
                               int width) {
  for (int x = 0; x < width; x++)
    for (int y = 1; y < height; y++)
      acc[y * width + x] = acc[(y - 1) * width + x] + in[y * width + x];
}
