/* y = transpose(A) x, with a pointer that walks down each column. */
#include <stddef.h>

void matvec_transposed(double *y, const double *a, const double *x, size_t rows, size_t cols) {
  for (size_t j = 0; j < cols; j++) {
    const double *element = a + j;
    double sum = 0;
    for (size_t i = 0; i < rows; i++, element += cols)
      sum += *element * x[i];
    y[j] = sum;
  }
}
