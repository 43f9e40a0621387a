/* Rows of a sparse matrix, with a dense loop inside. */
struct sparse {
  int rows;
  const int *start, *column;
  const float *value;
};

void sparse_features(const struct sparse *a, const float *in, float *out, int width) {
  for (int r = 0; r < a->rows; r++)
    for (int e = a->start[r]; e < a->start[r + 1]; e++)
      for (int f = 0; f < width; f++)
        out[r * width + f] += a->value[e] * in[a->column[e] * width + f];
}
