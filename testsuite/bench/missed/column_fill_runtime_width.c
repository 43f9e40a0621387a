/* No two iterations store to one element, as 0 <= x < width, but the linearised
   subscript gives direction (*,*).  Legal: delinearise and interchange, which
   turns the strided store into a unit-stride one. */
void column_fill_runtime_width(float *grid, float origin, int height, int width) {
  for (int x = 0; x < width; x++)
    for (int y = 0; y < height; y++)
      grid[y * width + x] = origin - y;
}
