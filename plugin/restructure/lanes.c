/* What GCC's vectorizer may be told about an innermost loop, and which loops it would get wrong. */
#include "places.h"

static bool is_consecutive(const lo_loop_accesses *loop, const lo_place *place) {
  const lo_poly *stride = lo_poly_coefficient(loop->arena, place->offset, loop->counter);
  return lo_poly_is_constant(stride) && lo_poly_at(stride, 0) == place->node->type->size;
}

/* The compiler keeps the order of accesses that it is told are safe, unless it can group them,
   which it does to those that are not consecutive. */
int lo_safe_lanes(const lo_loop_accesses *loop, const lo_plan *kernel) {
  bool consecutive = true, alone = true;
  for (int at = 0; at < loop->places.count; at++) {
    const lo_place *place = &loop->places.items[at];
    bool apart = lo_is_alone(&loop->places, at, LO_CONTACT_ACROSS, false);
    alone &= apart;
    consecutive &= place->moves ? is_consecutive(loop, place) : apart;
    if (!place->moves && place->written && !place->in_register && place->kept_in < 0)
      return 0;
  }
  return kernel->vector && (alone || consecutive) ? kernel->safe_lanes : 0;
}

static bool are_neighbours(const lo_place *a, const lo_place *b) {
  int64_t gap = 0;
  return a->node->access->array == b->node->access->array &&
         lo_poly_gap(a->offset, b->offset, &gap);
}

/* If results that lie side by side, or several sums, share a vector, one vector iteration may be
   fewer iterations than a vector has lanes.  GCC then still fills whole vectors from neighbours
   that move by a run-time stride, and so reads iterations that do not exist. */
static bool invites_reading_ahead(const lo_loop_accesses *loop) {
  bool strided = false, shared = false;
  for (int i = 0; i < loop->places.count; i++)
    for (int j = 0; j < i; j++) {
      const lo_place *a = &loop->places.items[i], *b = &loop->places.items[j];
      bool neighbours = are_neighbours(a, b);
      strided |= neighbours && a->read && b->read &&
                 !lo_poly_is_constant(lo_poly_coefficient(loop->arena, a->offset, loop->counter));
      shared |= a->written && b->written && (neighbours || (!a->moves && !b->moves));
    }
  return strided && shared;
}

/* GCC makes neighbouring stores that are not consecutive together, at the last of them, and
   overlooks that this takes one past a store that overwrites it in a later iteration. */
static bool invites_late_stores(const lo_loop_accesses *loop) {
  for (int i = 0; i < loop->places.count; i++) {
    const lo_place *a = &loop->places.items[i];
    if (!a->written || !a->moves || is_consecutive(loop, a) ||
        lo_is_alone(&loop->places, i, LO_CONTACT_ACROSS, true))
      continue;
    for (int j = 0; j < loop->places.count; j++)
      if (j != i && loop->places.items[j].written && are_neighbours(a, &loop->places.items[j]))
        return true;
  }
  return false;
}

bool lo_misleads_vectorizer(const lo_loop_accesses *loop) {
  return invites_reading_ahead(loop) || invites_late_stores(loop);
}
