/* Which accesses of an innermost loop are at the same place, and which different places can meet.
   That is what lets the copies of a jammed loop share loads and keep sums in registers. */
#include "places.h"

#include <stdlib.h>

const lo_poly *lo_for_call(const lo_emitter *e, const lo_poly *poly, const lo_call *call) {
  LO_EACH (loop, poly ? lo_poly_loops(poly) : 0)
    poly = lo_poly_substitute(e->arena, poly, LO_COUNTER(loop), call->counters[loop]);
  return poly;
}

/* A buffer holds a block of each loop that it is kept for.  The loop being emitted stays within one
   block, so its place in the block moves as its counter does. */
const lo_poly *lo_buffer_offset(lo_emitter *e, int array, const lo_call *call, int counter,
                                const lo_poly *lower) {
  const lo_type *index = e->nest->region->index_type;
  const lo_poly *cell = lo_poly_constant(e->arena, 0);
  const lo_array *variable = &e->nest->arrays[array];
  LO_EACH (loop, variable->private_in) {
    int64_t size = e->storage[array].sizes[loop];
    if (!size)
      continue;
    e->failed |= (size & (size - 1)) != 0;
    const lo_poly *count = call->counters[loop];
    const lo_poly *first = counter ? lo_poly_substitute(e->arena, count, counter, lower) : count;
    const lo_poly *start = lo_bind(
        e, lo_binary(e, LO_OP_AND, lo_evaluate(e, index, first), lo_constant(e, index, size - 1)));
    const lo_poly *within = lo_poly_add(e->arena, start, lo_poly_sub(e->arena, count, first));
    int64_t step = lo_buffer_step(variable, &e->storage[array], loop);
    cell = lo_poly_add(e->arena, cell, lo_poly_scale(e->arena, within, step, 0));
  }
  return lo_poly_scale(e->arena, cell, variable->type->size, 0);
}

static lo_place describe(lo_emitter *e, const lo_node *node, const lo_call *call, int counter,
                         const lo_poly *lower) {
  const lo_access *access = node->access;
  lo_place place = {.node = node, .summed_by = -1, .added_by = -1, .kept_in = -1};
  if (access->reference) {
    place.offset = lo_for_call(e, access->offset, call);
    place.row = lo_for_call(e, access->row, call);
    place.column = lo_for_call(e, lo_access_column(e->nest, access), call);
    e->failed |= access->row && (!place.row || !place.column);
    for (int d = 0; access->subscripted && d < e->nest->arrays[access->array].rank; d++)
      place.subscripts[d] = lo_for_call(e, access->subscripts[d], call);
  } else {
    place.offset = lo_buffer_offset(e, access->array, call, counter, lower);
    place.in_register = place.offset && !place.offset->count;
  }
  e->failed |= access->offset && !place.offset;
  place.moves = !place.offset || (counter && lo_poly_mentions(place.offset, counter, counter));
  return place;
}

/* What the subscripts alone say. */
static lo_conflict possible_conflict(const lo_emitter *e, const lo_place *a, const lo_place *b,
                                     int counter) {
  const lo_access *x = a->node->access, *y = b->node->access;
  if (!(a->written || b->written) || !x->reference || !y->reference)
    return LO_CONFLICT_NONE;
  if (x->array != y->array)
    return lo_nest_overlap(e->nest, x->array, y->array) >= LO_OVERLAP_UNTESTED_TYPED
               ? LO_CONFLICT_SAME_ITERATION
               : LO_CONFLICT_NONE;
  lo_conflict conflict = LO_CONFLICT_SAME_ITERATION;
  int rank = x->subscripted && y->subscripted ? e->nest->arrays[x->array].rank : 0;
  for (int d = 0; d < rank; d++) {
    int64_t gap = 0;
    if (!lo_poly_gap(a->subscripts[d], b->subscripts[d], &gap) ||
        llabs(gap) < (d < rank - 1 ? 1
                      : gap > 0    ? y->width
                                   : x->width))
      continue;
    if (!counter || !lo_poly_mentions(a->subscripts[d], counter, counter))
      return LO_CONFLICT_NONE;
    conflict = LO_CONFLICT_CARRIED;
  }
  return conflict;
}

/* Two places that the subscripts cannot tell apart are in conflict only if a dependence says so. */
static void find_conflicts(const lo_emitter *e, lo_places *places, const lo_plan *kernel,
                           const lo_run *runs, int run_count, int counter) {
  int count = places->count;
  bool *linked = LO_NEW(e->arena, bool, count *count);
  for (int i = 0; i < kernel->graph.count; i++) {
    const lo_dependence *d = &kernel->graph.items[i];
    for (int from = 0; from < run_count; from++)
      for (int to = 0; runs[from].call.statement == d->from && to < run_count; to++) {
        int a = runs[from].places[d->source],
            b = runs[to].call.statement == d->to ? runs[to].places[d->sink] : -1;
        if (a >= 0 && b >= 0)
          linked[a * count + b] = linked[b * count + a] = true;
      }
  }
  places->conflicts = LO_NEW(e->arena, lo_conflict, count * count);
  for (int a = 0; a < count; a++)
    for (int b = 0; b < a; b++) {
      lo_conflict conflict = possible_conflict(e, &places->items[a], &places->items[b], counter);
      if (!linked[a * count + b])
        conflict = conflict == LO_CONFLICT_SAME_ITERATION ? LO_CONFLICT_GUARDED : LO_CONFLICT_NONE;
      places->conflicts[a * count + b] = places->conflicts[b * count + a] = conflict;
    }
}

/* An access's subscripts hold only under its own condition: one offset may lie in this row for one
   access and in the next for another.  A place keeps those on which all agree. */
static void keep_common_subscripts(lo_place *place, const lo_place *other) {
  for (int d = 0; d < LO_MAX_DEPTH; d++)
    if (!lo_poly_equal(place->subscripts[d], other->subscripts[d]))
      place->subscripts[d] = NULL;
}

static int find_place(lo_emitter *e, lo_places *places, lo_place place) {
  for (int i = 0; i < places->count; i++) {
    lo_place *old = &places->items[i];
    if (old->node->access->array == place.node->access->array &&
        old->node->type == place.node->type && lo_poly_equal(old->offset, place.offset) &&
        lo_same_typing(old->node->access, place.node->access)) {
      keep_common_subscripts(old, &place);
      return i;
    }
  }
  *LO_APPEND(e->arena, places->items, places->count) = place;
  return places->count - 1;
}

lo_places lo_find_places(lo_emitter *e, const lo_plan *kernel, lo_run *runs, int run_count,
                         int counter, const lo_poly *lower) {
  lo_places places = {0};
  /* The statements of one copy. */
  lo_statement *copy = LO_NEW(e->arena, lo_statement, run_count);
  int copy_count = 0;
  for (; copy_count < run_count &&
         (!copy_count || runs[copy_count].call.statement != runs[0].call.statement);
       copy_count++)
    copy[copy_count] = *runs[copy_count].statement;
  for (int r = 0; r < run_count; r++) {
    const lo_statement *statement = runs[r].statement;
    runs[r].places = LO_NEW(e->arena, int, statement->node_count);
    for (int n = 0; n < statement->node_count; n++) {
      const lo_node *node = &statement->nodes[n];
      runs[r].places[n] = -1;
      if (node->op != LO_OP_LOAD && node->op != LO_OP_STORE)
        continue;
      runs[r].places[n] = find_place(e, &places, describe(e, node, &runs[r].call, counter, lower));
      lo_place *place = &places.items[runs[r].places[n]];
      bool always = node->when < 0 || lo_place_is_always_used(copy, copy_count, node);
      *(node->op == LO_OP_STORE ? &place->written : &place->read) = true;
      if (node->op == LO_OP_STORE && (kernel->reductions >> runs[r].call.statement & 1))
        place->reduction =
            lo_find_reduction(e->nest, &e->nest->statements[runs[r].call.statement]).op;
      if (node->op == LO_OP_STORE && (kernel->scans >> runs[r].call.statement & 1)) {
        place->summed_by = runs[r].call.statement;
        place->added_by = lo_find_adder(e->nest, place->summed_by);
      }
      place->always_used |= always || node->access->readable;
      place->always_written |= always && node->op == LO_OP_STORE;
    }
  }
  if (!e->failed)
    find_conflicts(e, &places, kernel, runs, run_count, counter);
  return places;
}

bool lo_is_alone(const lo_places *places, int place, lo_conflict least, bool writers_only) {
  for (int other = 0; other < places->count; other++)
    if (places->conflicts[place * places->count + other] >= least &&
        (!writers_only || places->items[other].written))
      return false;
  return true;
}
