/* The place of the least integer; only the place is carried. */
#include <stddef.h>
#include <stdint.h>

size_t cheapest_place(const int32_t *cost, size_t count) {
  size_t best = 0;
  for (size_t i = 1; i < count; i++)
    if (cost[i] < cost[best])
      best = i;
  return best;
}
