/* A step of the wave equation that walks down columns, with the pragma on both loops. */
struct grid {
  long rows, cols;
  double *before, *now, *after;
};

void ivdep_wave(const struct grid *g, double courant) {
  long w = g->cols;
#pragma GCC ivdep
  for (long x = 1; x < w - 1; x++) {
#pragma GCC ivdep
    for (long y = 1; y < g->rows - 1; y++) {
      const double *u = g->now + y * w + x;
      double curvature = u[-1] + u[1] + u[-w] + u[w] - 4 * u[0];
      g->after[y * w + x] = 2 * u[0] - g->before[y * w + x] + courant * curvature;
    }
  }
}
