/* The bound is the shorter of two lengths, chosen in the loop's test. */
#include <stddef.h>
#include <stdint.h>

struct bitset {
  uint64_t *words;
  size_t length;
};

void intersect_sets(struct bitset *a, const struct bitset *b) {
  for (size_t w = 0; w < (a->length < b->length ? a->length : b->length); w++)
    a->words[w] &= b->words[w];
}
