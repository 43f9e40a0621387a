/* c[i][j] carries an ordered sum along k, and c may overlap a or b, so it is
   stored every iteration.  Legal: version on c being disjoint from both, then
   interchange j and k (and tile); each element's sum keeps its order. */
void matmul_may_alias(double *c, const double *a, const double *b, int n) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++)
        c[i * n + j] += a[i * n + k] * b[k * n + j];
}
