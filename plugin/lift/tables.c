/* Truth tables over the conditions in a loop's body.  Row R is bit R, and has atom A true if bit A
   of R is set. */
#include <string.h>

#include "lifter.h"

enum { WORDS = sizeof(lo_paths) / sizeof(uint64_t), WORD_ATOMS = 6 };

lo_paths lo_constant_paths(bool truth) {
  lo_paths paths;
  memset(&paths, truth ? 0xff : 0, sizeof paths);
  return paths;
}

lo_paths lo_atom_paths(int atom, bool truth) {
  static const uint64_t patterns[WORD_ATOMS] = {0xaaaaaaaaaaaaaaaa, 0xcccccccccccccccc,
                                                0xf0f0f0f0f0f0f0f0, 0xff00ff00ff00ff00,
                                                0xffff0000ffff0000, 0xffffffff00000000};
  lo_paths paths;
  for (int w = 0; w < WORDS; w++)
    paths.words[w] = atom < WORD_ATOMS ? patterns[atom] : -(uint64_t)(w >> (atom - WORD_ATOMS) & 1);
  return truth ? paths : lo_paths_not(paths);
}

lo_paths lo_paths_not(lo_paths a) {
  for (int w = 0; w < WORDS; w++)
    a.words[w] = ~a.words[w];
  return a;
}

lo_paths lo_paths_and(lo_paths a, lo_paths b) {
  for (int w = 0; w < WORDS; w++)
    a.words[w] &= b.words[w];
  return a;
}

lo_paths lo_paths_or(lo_paths a, lo_paths b) {
  for (int w = 0; w < WORDS; w++)
    a.words[w] |= b.words[w];
  return a;
}

bool lo_paths_equal(const lo_paths *a, const lo_paths *b) {
  return !memcmp(a, b, sizeof *a);
}

bool lo_paths_all(const lo_paths *paths) {
  for (int w = 0; w < WORDS; w++)
    if (~paths->words[w])
      return false;
  return true;
}

bool lo_paths_meet(const lo_paths *a, lo_paths b) {
  for (int w = 0; w < WORDS; w++)
    if (a->words[w] & b.words[w])
      return true;
  return false;
}

lo_paths lo_edge_paths(const lo_lifter *l, int from, int to) {
  int left = lo_loop_left(l, from, to);
  if (left >= 0) /* A loop is left whenever it is entered. */
    from = l->region->blocks[l->region->loops[left].header].predecessors[0];
  const lo_block_state *source = &l->blocks[from];
  if (!source->branches)
    return source->paths;
  bool first = l->region->blocks[from].successors[0] == to;
  return lo_paths_and(source->paths, first ? source->truth : lo_paths_not(source->truth));
}
