/* A search for a 64-bit key that leaves by `return`. */
#include <stdint.h>

struct handles {
  int64_t *items;
  int used;
};

int find_handle(const struct handles *table, int64_t wanted) {
  for (int i = 0; i < table->used; i++)
    if (table->items[i] == wanted)
      return i;
  return -1;
}
