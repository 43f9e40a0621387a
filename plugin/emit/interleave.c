/* Places that are not consecutive, but have neighbours or lie a few elements apart.  Whole vectors
   are loaded and stored, and shuffled:

       re = z[2*i]; im = z[2*i + 1];       two vectors, and their even and odd lanes
       a[i*n + k] ... a[i*n + k + 7]       a vector from each of eight rows, transposed

   No load goes before the first or past the last element that the lanes access, though it may take
   in unused ones between them.  Stores are made in vectors only if they leave no gap.

   A vector of two halves is slow to shuffle across them, so each half is shuffled by itself, and
   whole halves are put in their places on the way from and to memory. */
#include <stdlib.h>

#include "shuffles.h"
#include "writer.h"

/* The place that lies ELEMENTS after PLACE in every iteration, or NULL. */
static lo_place *neighbour(const lo_writer *w, const lo_place *place, int64_t elements) {
  int64_t gap = 0;
  for (int at = 0; at < w->places.count; at++) {
    lo_place *other = &w->places.items[at];
    if (other->node->access->array == place->node->access->array &&
        other->node->type == place->node->type && other->always_used &&
        lo_same_typing(other->node->access, place->node->access) &&
        lo_poly_gap(other->offset, place->offset, &gap) &&
        gap == elements * place->node->type->size)
      return other;
  }
  return NULL;
}

/* The vector that starts ELEMENTS after what LANE accesses. */
static int load_vector(lo_writer *w, const lo_request *request, int lane, int64_t elements) {
  const lo_type *vector = lo_vector_type(w->e, request->node->type);
  lo_instruction load = lo_access_in_lane(w, request, LO_OP_LOAD, lane);
  load.constant += elements * vector->size;
  for (int i = 0; i < w->loads.count; i++) {
    const lo_instruction *old = &w->loads.items[i];
    if (old->args[0] == load.args[0] && old->constant == load.constant &&
        old->source->typing == load.source->typing &&
        w->e->code.registers[old->result].type == vector)
      return old->result;
  }
  load.result = lo_append(w->e, w->body, load, vector);
  return lo_append(w->e, &w->loads, load, NULL);
}

/* The vector whose lane I is lane LANES[I] of SOURCES[FROM[I]].  Sources are shuffled in pairs, and
   the results blended. */
static int collect(lo_emitter *e, const int *sources, int count, const int *from,
                   const int *lanes) {
  int width = e->code.registers[sources[0]].type->lanes, result = -1;
  for (int first = 0; first < count; first += 2) {
    int picked[LO_MAX_VECTOR_LANES] = {0}, blended[LO_MAX_VECTOR_LANES] = {0};
    bool alone = first + 1 == count;
    for (int i = 0; i < width; i++) {
      bool here = from[i] / 2 == first / 2;
      picked[i] = here ? from[i] % 2 * width + lanes[i] : i;
      blended[i] = !here ? i : width + (alone ? lanes[i] : i);
    }
    int pair = alone ? sources[first] : lo_shuffle(e, sources[first], sources[first + 1], picked);
    result = result < 0 ? pair : lo_shuffle(e, result, pair, blended);
  }
  return result;
}

/* How many of the WIDTH lanes are shuffled among themselves. */
static int part_of(const lo_emitter *e, int width) {
  return e->vector_bytes == 2 * LO_LEAST_VECTOR_BYTES ? width / 2 : width;
}

/* In each PART, every second lane of A and then of B, from lane FIRST on. */
static int every_other(lo_emitter *e, int a, int b, int part, int first) {
  int width = e->code.registers[a].type->lanes, lanes[LO_MAX_VECTOR_LANES];
  for (int i = 0; i < width; i++) {
    int position = 2 * (i % part) + first;
    lanes[i] = position / part * width + i / part * part + position % part;
  }
  return lo_shuffle(e, a, b, lanes);
}

/* The vector of lanes from FIRST_LANE on, for a place that moves by STEP elements. */
static int pick_out(lo_writer *w, const lo_request *request, int64_t step, int first_lane,
                    int width) {
  int reach = (int)llabs(step), below = reach - 1;
  while (below && !neighbour(w, request->place, -below))
    below--;
  int above = reach - 1 - below;
  while (above && !neighbour(w, request->place, above))
    above--;
  int lowest_lane = step > 0 ? first_lane : first_lane + width - 1;
  int part = step > 0 ? part_of(w->e, width) : width;
  int span = reach * (part - 1) + below + above + 1, count = (span + part - 1) / part;
  int sources[LO_MAX_INTERLEAVE] = {0}, starts[LO_MAX_INTERLEAVE] = {0};
  for (int s = 0; s < count; s++) {
    starts[s] = s < count - 1 ? s * part : span - part;
    sources[s] = load_vector(w, request, lowest_lane, starts[s] - below);
    if (part < width)
      sources[s] = lo_join_halves(
          w->e, sources[s], 0,
          load_vector(w, request, lowest_lane, starts[s] - below + (reach - 1) * part), 1);
  }
  /* The members of a full group of four words share the first of two rounds. */
  if (step == 4 && span == 4 * part && request->node->type->size == sizeof(int32_t)) {
    int low = every_other(w->e, sources[0], sources[1], part, below % 2);
    return every_other(w->e, low, every_other(w->e, sources[2], sources[3], part, below % 2), part,
                       below / 2);
  }
  int from[LO_MAX_VECTOR_LANES] = {0}, lanes[LO_MAX_VECTOR_LANES] = {0};
  for (int i = 0; i < width; i++) {
    int position = below + reach * (step > 0 ? i % part : width - 1 - i);
    from[i] = position / part;
    lanes[i] = i / part * part + position - starts[from[i]];
  }
  return collect(w->e, sources, count, from, lanes);
}

/* PLACE's number in a run of WIDTH neighbours, counting runs from the lowest; or -1. */
static int column_in_run(const lo_writer *w, const lo_place *place, int width) {
  int below = 0;
  while (neighbour(w, place, -below - 1))
    below++;
  for (int above = 1; above < width - below % width; above++)
    if (!neighbour(w, place, above))
      return -1;
  return below % width;
}

/* Each round exchanges blocks between pairs of rows.  The other columns share the shuffles. */
static int transpose(lo_writer *w, const lo_request *request, int column, int first_lane,
                     int width) {
  int rows[LO_MAX_VECTOR_LANES] = {0}, lanes[LO_MAX_VECTOR_LANES];
  for (int r = 0; r < width; r++)
    rows[r] = load_vector(w, request, first_lane + r, -column);
  for (int block = width / 2; block; block /= 2) {
    for (int i = 0; i < width; i++)
      lanes[i] = (i & block ? width + i - block : i) + (column & block);
    for (int r = 0; r < block; r++)
      rows[r] = lo_shuffle(w->e, rows[r], rows[r + block], lanes);
  }
  return rows[0];
}

const int *lo_load_interleaved(lo_writer *w, const lo_request *request) {
  const lo_type *type = request->node->type, *vector = lo_vector_type(w->e, type);
  if (!request->node->access->reference || !request->place->offset || !type->shuffles)
    return NULL;
  int64_t step = 0;
  bool near = lo_moves_by_elements(w, request->place, &step) && lo_is_interleaved(type, step);
  int column =
      lo_can_transpose(type, vector->lanes) ? column_in_run(w, request->place, vector->lanes) : -1;
  if (!near && column < 0)
    return NULL;
  int count = lo_vector_count(w->e, vector), *vectors = LO_NEW(w->e->arena, int, count);
  for (int v = 0; v < count; v++)
    vectors[v] = column >= 0 ? transpose(w, request, column, v * vector->lanes, vector->lanes)
                             : pick_out(w, request, step, v * vector->lanes, vector->lanes);
  return vectors;
}

/* Nothing else in the loop may meet a place whose store is put off. */
static bool can_defer(const lo_writer *w, const lo_place *place) {
  return place && place->always_written &&
         lo_is_alone(&w->places, (int)(place - w->places.items), LO_CONFLICT_GUARDED, false);
}

/* The lowest of the STEP places that together fill what an iteration steps over, or NULL. */
static const lo_place *group_of(const lo_writer *w, const lo_place *place, int64_t *step) {
  const lo_type *type = place->node->type;
  if (type->kind == LO_TYPE_BOOLEAN || !lo_fills_vectors(w->e, type) || !can_defer(w, place) ||
      !lo_moves_by_elements(w, place, step) || *step < 0 || !lo_is_interleaved(type, *step))
    return NULL;
  int below = 0, above = 0;
  while (can_defer(w, neighbour(w, place, -below - 1)))
    below++;
  while (can_defer(w, neighbour(w, place, above + 1)))
    above++;
  return below + above + 1 == *step ? (below ? neighbour(w, place, -below) : place) : NULL;
}

bool lo_is_stored_interleaved(const lo_writer *w, const lo_place *place) {
  int64_t step = 0;
  return group_of(w, place, &step) != NULL;
}

/* Each part of the result is piece number PIECE of what the same parts of the SOURCES make, when
   their lanes are taken in turn. */
static int weave(lo_emitter *e, const int *sources, int count, int piece) {
  int width = e->code.registers[sources[0]].type->lanes, part = part_of(e, width);
  int from[LO_MAX_VECTOR_LANES] = {0}, lanes[LO_MAX_VECTOR_LANES] = {0};
  for (int i = 0; i < width; i++) {
    from[i] = (piece * part + i % part) % count;
    lanes[i] = i / part * part + (piece * part + i % part) / count;
  }
  return collect(e, sources, count, from, lanes);
}

/* Four are woven in two rounds of pairs, which the pieces share. */
static int piece_of(lo_emitter *e, const int *sources, int count, int piece) {
  if (count != 4)
    return weave(e, sources, count, piece);
  int even = weave(e, (const int[]){sources[0], sources[2]}, 2, piece / 2);
  int odd = weave(e, (const int[]){sources[1], sources[3]}, 2, piece / 2);
  return weave(e, (const int[]){even, odd}, 2, piece % 2);
}

/* Vector number V of those that the SOURCES make. */
static int woven_vector(lo_emitter *e, const int *sources, int count, int v) {
  int width = e->code.registers[sources[0]].type->lanes;
  if (part_of(e, width) == width)
    return piece_of(e, sources, count, v);
  int low = piece_of(e, sources, count, 2 * v % count);
  return lo_join_halves(e, low, 2 * v / count, piece_of(e, sources, count, (2 * v + 1) % count),
                        (2 * v + 1) / count);
}

static void store_group(lo_writer *w, const lo_place *lowest, int step) {
  lo_emitter *e = w->e;
  const lo_type *vector = lo_vector_type(e, lowest->node->type);
  const int *members[LO_MAX_INTERLEAVE];
  for (int m = 0; m < step; m++)
    members[m] = lo_vectors(e, neighbour(w, lowest, m)->value);
  lo_request request = {.place = lowest, .node = lowest->deferred, .address = -1};
  for (int v = 0; v < lo_vector_count(e, vector) * step; v++) {
    int sources[LO_MAX_INTERLEAVE] = {0};
    for (int m = 0; m < step; m++)
      sources[m] = members[m][v / step];
    lo_instruction store = lo_access_in_lane(w, &request, LO_OP_STORE, 0);
    store.constant += (int64_t)v * e->vector_bytes;
    store.args[1] = woven_vector(e, sources, step, v % step);
    lo_append(e, w->body, store, NULL);
  }
}

void lo_store_deferred(lo_writer *w) {
  for (int at = 0; at < w->places.count; at++) {
    const lo_place *place = &w->places.items[at];
    int64_t step = 0;
    if (place->deferred && group_of(w, place, &step) == place)
      store_group(w, place, (int)step);
  }
}
