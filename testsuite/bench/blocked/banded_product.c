/* A banded matrix times a vector; each row stores only its band. */
struct band {
  int order, lower, upper;
  double *entries;
};

static int imin(int a, int b) {
  return a < b ? a : b;
}

static int imax(int a, int b) {
  return a > b ? a : b;
}

void banded_product(const struct band *m, const double *restrict x, double *restrict y) {
  int width = m->lower + m->upper + 1;
  for (int i = 0; i < m->order; i++) {
    double sum = 0;
    for (int j = imax(0, i - m->lower); j < imin(m->order, i + m->upper + 1); j++)
      sum += m->entries[i * width + j - i + m->lower] * x[j];
    y[i] = sum;
  }
}
