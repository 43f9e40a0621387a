/* The least and the greatest of an array, by `if` and `else if`. */
#include <stddef.h>

struct range {
  double low, high;
};

struct range value_range(const double *values, size_t count) {
  struct range r = {values[0], values[0]};
  for (size_t i = 1; i < count; i++) {
    if (values[i] < r.low)
      r.low = values[i];
    else if (values[i] > r.high)
      r.high = values[i];
  }
  return r;
}
