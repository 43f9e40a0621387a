/* C = A transpose(B): every element is the dot product of two rows. */
#include <stddef.h>

void matmul_a_bt(float *c, const float *a, const float *b, size_t n, size_t m, size_t p) {
  for (size_t i = 0; i < n; i++)
    for (size_t j = 0; j < m; j++) {
      const float *x = a + i * p, *y = b + j * p;
      float dot = 0;
      for (size_t k = 0; k < p; k++)
        dot += *x++ * *y++;
      *c++ = dot;
    }
}
