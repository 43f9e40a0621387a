/* An ordered sum for each row of a table of pointers. */
void row_distances(double *distance, double *const *rows, const double *query, int count,
                   int dims) {
  for (int r = 0; r < count; r++) {
    distance[r] = 0.0;
    for (int d = 0; d < dims; d++) {
      double gap = rows[r][d] - query[d];
      distance[r] += gap * gap;
    }
  }
}
