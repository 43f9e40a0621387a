/* The place and the size of the greatest magnitude from a given element on. */
#include <math.h>

int pivot_place(const double *column, int from, int n, double *size) {
  int pivot = -1;
  double largest = 0.0;
  for (int i = from; i < n; i++) {
    double magnitude = fabs(column[i]);
    if (magnitude > largest) {
      largest = magnitude;
      pivot = i;
    }
  }
  *size = largest;
  return pivot;
}
