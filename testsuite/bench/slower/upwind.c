/* Vectors would load element by element, and divide where a well-predicted branch skips it.
   The rows of q, r and w have two more elements at each end. */
#include <math.h>

static inline double least(double a, double b) {
  return a < b ? a : b;
}

void upwind(double *restrict f, const double *restrict q, const double *restrict r,
            const double *restrict w, const double *restrict u, int rows, int n) {
  for (long k = 0; k < rows; k++)
    for (int i = 0; i < n; i++) {
      long row = k * (n + 4) + 2;
      double speed = u[k * n + i];
      int near = i, far = i - 1, back = i + 1;
      if (speed < 0) {
        near = i + 1;
        far = i + 2;
        back = i;
      }
      double s = fabs(speed) / r[row + near], t = (1 + s) * (w[2L + i] / w[2L + far]);
      double a = q[row + near] - q[row + far], b = q[row + back] - q[row + near], c = 0;
      if (a * b > 0)
        c = (1 - s) * least(least(fabs(a), fabs(b)), (t * fabs(a) + (2 - s) * fabs(b)) / 6);
      f[k * n + i] = speed * (q[row + near] + c);
    }
}
