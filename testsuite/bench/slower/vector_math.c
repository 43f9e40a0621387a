/* GCC alone calls glibc's vector expf; a new nest must not keep the call scalar. */
#include <math.h>

void vector_math(float *restrict a, const float *restrict b, const float *restrict c,
                 const float *restrict d, int n) {
  for (int i = 0; i < n; i++)
    a[i] = expf(-b[i] * b[i] / (c[i] * c[i] + d[i] * d[i])) / sqrtf(c[i] + d[i]);
}
