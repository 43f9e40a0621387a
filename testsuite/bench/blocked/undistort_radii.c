/* Inverts r + k r^3 for each element, by Newton steps until they are small. */
#include <math.h>
#include <stddef.h>

void undistort_radii(double *restrict ideal, const double *restrict seen, size_t n, double k) {
  for (size_t i = 0; i < n; i++) {
    double r = seen[i], step;
    do {
      step = (r + k * r * r * r - seen[i]) / (1 + 3 * k * r * r);
      r -= step;
    } while (fabs(step) > 1e-12);
    ideal[i] = r;
  }
}
