/* What GCC's vectorizer may be told about an innermost loop, and which loops it would get wrong. */
#include "places.h"

/* In bytes; 0 if it is not a constant. */
static int64_t constant_stride(const lo_loop_accesses *loop, const lo_place *place) {
  const lo_poly *stride = lo_poly_coefficient(loop->arena, place->offset, loop->counter);
  return lo_poly_is_constant(stride) ? lo_poly_at(stride, 0) : 0;
}

static bool is_consecutive(const lo_loop_accesses *loop, const lo_place *place) {
  return constant_stride(loop, place) == place->node->type->size;
}

/* The compiler keeps the order of accesses that it is told are safe, unless it can group them,
   which it does to those that are not consecutive. */
int lo_safe_lanes(const lo_loop_accesses *loop, const lo_plan *kernel) {
  bool consecutive = true, alone = true;
  for (int at = 0; at < loop->places.count; at++) {
    const lo_place *place = &loop->places.items[at];
    bool apart = lo_is_alone(&loop->places, at, LO_CONFLICT_CARRIED, false);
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
        lo_is_alone(&loop->places, i, LO_CONFLICT_CARRIED, true))
      continue;
    for (int j = 0; j < loop->places.count; j++)
      if (j != i && loop->places.items[j].written && are_neighbours(a, &loop->places.items[j]))
        return true;
  }
  return false;
}

/* GCC may also make neighbouring loads together, at the first of them.  A load may so come before
   the store whose value it needs in a later iteration. */
static bool invites_early_loads(const lo_loop_accesses *loop) {
  int count = loop->places.count;
  lo_place *grouped = lo_copy(loop->arena, loop->places.items, count, sizeof *grouped);
  for (int i = 0; i < count; i++) {
    lo_place *a = &grouped[i];
    for (int j = 0; a->moves && !is_consecutive(loop, a) && j < count; j++) {
      const lo_place *b = &loop->places.items[j];
      if (!are_neighbours(a, b))
        continue;
      if (b->last_store > a->last_store)
        a->last_store = b->last_store;
      if (b->read && b->first_load < a->first_load)
        a->first_load = b->first_load;
    }
  }
  for (int i = 0; i < count; i++)
    for (int j = 0; j < count; j++) {
      const lo_place *store = &loop->places.items[i], *load = &loop->places.items[j];
      if (store->written && store->last_store < load->first_load &&
          grouped[i].last_store > grouped[j].first_load &&
          loop->places.conflicts[i * count + j] >= LO_CONFLICT_CARRIED)
        return true;
    }
  return false;
}

static bool is_carried(const lo_place *place) {
  return place->written && !place->moves && place->node->op == LO_OP_LOAD;
}

static bool is_written_at(const lo_loop_accesses *loop, const lo_place *from, int64_t bytes) {
  for (int i = 0; i < loop->places.count; i++) {
    const lo_place *other = &loop->places.items[i];
    int64_t gap = 0;
    if (other->written && are_neighbours(from, other) &&
        lo_poly_gap(other->offset, from->offset, &gap) && gap == bytes)
      return true;
  }
  return false;
}

/* How many results of one iteration may share a vector, starting with that of PLACE. */
static int side_by_side(const lo_loop_accesses *loop, const lo_place *place) {
  int count = 0;
  int64_t size = place->node->type->size;
  for (int i = 0; is_carried(place) && i < loop->places.count; i++)
    count += is_carried(&loop->places.items[i]);
  if (place->written && place->moves && !is_consecutive(loop, place) &&
      !is_written_at(loop, place, -size))
    while (is_written_at(loop, place, count * size))
      count++;
  return count;
}

/* If results share a vector, the elements that a vector iteration steps over in an array that it
   reads may not fill whole vectors.  GCC loads whole ones, and leaves one iteration to scalar code
   to make up for that, which is too few if that iteration ends with a gap.  Going backwards, it
   leaves none. */
static bool invites_reading_past_gaps(const lo_loop_accesses *loop) {
  for (int i = 0; i < loop->places.count; i++) {
    int results = side_by_side(loop, &loop->places.items[i]);
    for (int j = 0; results > 1 && j < loop->places.count; j++) {
      const lo_place *place = &loop->places.items[j];
      int64_t step = constant_stride(loop, place) / place->node->type->size;
      if (place->read && (step < -1 || (step > 1 && step % results)))
        return true;
    }
  }
  return false;
}

/* Going backwards, GCC loads all that one iteration steps over if it needs two elements of it, and
   so may start beyond the end. */
static bool invites_reading_behind(const lo_loop_accesses *loop) {
  for (int i = 0; i < loop->places.count; i++) {
    const lo_place *a = &loop->places.items[i];
    int64_t stride = a->read ? constant_stride(loop, a) : 0, gap = 0;
    for (int j = 0; stride < 0 && j < loop->places.count; j++) {
      const lo_place *b = &loop->places.items[j];
      if (b->read && are_neighbours(a, b) && lo_poly_gap(a->offset, b->offset, &gap) && gap < 0 &&
          gap > stride)
        return true;
    }
  }
  return false;
}

bool lo_misleads_vectorizer(const lo_loop_accesses *loop) {
  return invites_reading_ahead(loop) || invites_reading_past_gaps(loop) ||
         invites_reading_behind(loop) || invites_late_stores(loop) || invites_early_loads(loop);
}
