/* The range of each column, and its mean absolute deviation from a given centre. */
#include <math.h>

void column_spread(float *range, float *deviation, const float *data, const float *centre,
                   unsigned rows, unsigned cols) {
  for (unsigned j = 0; j < cols; j++) {
    float low = INFINITY, high = -INFINITY, total = 0;
    for (unsigned i = 0; i < rows; i++) {
      float value = data[i * cols + j];
      if (value < low)
        low = value;
      high = value > high ? value : high;
      total += fabsf(value - centre[j]);
    }
    range[j] = high - low;
    deviation[j] = total / rows;
  }
}
