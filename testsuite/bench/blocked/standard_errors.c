/* Square roots of estimated variances, of which a few are negative. */
#include <math.h>
#include <stddef.h>

void standard_errors(double *restrict error, const double *restrict variance, size_t n,
                     double samples) {
  while (n--)
    *error++ = sqrt(*variance++ / samples);
}
