/* The extents are read through pointers to int, which exp might change as errno. */
#include <math.h>

void gaussian_weights(const int *count, const int *dims, const double *points, const double *centre,
                      const double *gamma, double *weight) {
  for (int i = 0; i < *count; i++) {
    double squared = 0;
    for (int k = 0; k < *dims; k++) {
      double gap = points[i * *dims + k] - centre[k];
      squared += gap * gap;
    }
    weight[i] = exp(-*gamma * squared);
  }
}
