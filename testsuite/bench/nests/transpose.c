/* out = transpose(in). */
#include <stddef.h>

void transpose(float *out, const float *in, size_t rows, size_t cols) {
  for (size_t i = 0; i < rows; i++)
    for (size_t j = 0; j < cols; j++)
      out[j * rows + i] = in[i * cols + j];
}
