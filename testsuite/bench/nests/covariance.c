/* The sample covariance of m variables, from n observations and their means. */
#include <stddef.h>

void covariance(double *cov, const double *data, const double *mean, size_t n, size_t m) {
  for (size_t p = 0; p < m; p++)
    for (size_t q = p; q < m; q++) {
      double sum = 0;
      for (size_t row = 0; row < n; row++)
        sum += (data[row * m + p] - mean[p]) * (data[row * m + q] - mean[q]);
      cov[p * m + q] = cov[q * m + p] = sum / (n - 1);
    }
}
