/* Sets of small integers, a bit each. */
#ifndef LOOPOPT_BITSET_H
#define LOOPOPT_BITSET_H

#include <stdbool.h>
#include <stdint.h>

#include "loopopt/arena.h"

typedef struct lo_bitset {
  uint64_t *words;
  int word_count;
} lo_bitset;

/* An empty set with room for the members 0 to SIZE - 1. */
lo_bitset lo_bitset_new(lo_arena *arena, int size);
bool lo_bitset_has(lo_bitset set, int member);

/* Returns whether MEMBER is new. */
bool lo_bitset_add(lo_bitset set, int member);

#endif
