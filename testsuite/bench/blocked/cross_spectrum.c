/* One complex spectrum times the conjugate of another. */
#include <complex.h>

void cross_spectrum(float complex *restrict out, const float complex *restrict a,
                    const float complex *restrict b, int bins) {
  for (int k = 0; k < bins; k++)
    out[k] = a[k] * conjf(b[k]);
}
