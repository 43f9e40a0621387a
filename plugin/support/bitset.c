#include "loopopt/bitset.h"

enum { WORD_BITS = 64 };

lo_bitset lo_bitset_new(lo_arena *arena, int size) {
  int word_count = size / WORD_BITS + 1;
  return (lo_bitset){LO_NEW(arena, uint64_t, word_count), word_count};
}

bool lo_bitset_has(lo_bitset set, int member) {
  return (set.words[member / WORD_BITS] >> (member % WORD_BITS)) & 1;
}

bool lo_bitset_add(lo_bitset set, int member) {
  bool is_new = !lo_bitset_has(set, member);
  set.words[member / WORD_BITS] |= UINT64_C(1) << (member % WORD_BITS);
  return is_new;
}
