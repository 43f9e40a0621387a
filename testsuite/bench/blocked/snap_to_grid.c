/* Coordinates become integers by lrint. */
#include <math.h>
#include <stddef.h>
#include <stdint.h>

void snap_to_grid(int32_t *cell, const double *coordinate, size_t n, double origin, double scale) {
  for (size_t i = 0; i < n; i++)
    cell[i] = (int32_t)lrint((coordinate[i] - origin) * scale);
}
