/* Give the sweeps of a time step the same loops, shifted so that no dependence runs backwards.

       for (t) {                             for (t) for (sweep < 2) for (x) {
         for (i) b[i] = a[i-1] + a[i+1];       if (sweep == 0) { i = x - 2*t;      b[i] = ...; }
         for (i) a[i] = b[i-1] + b[i+1];       if (sweep == 1) { i = x - 2*t - 1;  a[i] = ...; }
       }                                     }

   The loop over the sweeps keeps the order of the source, and any tiles of t and x are then legal.

   A sweep is a perfect nest, or statements with no loop.  Its position in the grid is what it
   stores to, where each subscript is a counter or, on a border, fixed.  Every access to an array
   that is written must lie a constant away from that position. */
#include <stdlib.h>

#include "rewrites.h"

/* A longer reach leaves little of a tile to use again. */
enum { MAX_SLOPE = 16, MAX_SWEEPS = 12 };

typedef struct sweep {
  lo_statement_set statements;
  int loop;                                  /* its innermost; the time loop if it has none */
  const lo_poly *position[LO_MAX_GRID_RANK]; /* of its first store to memory */
  int loops[LO_MAX_GRID_RANK];               /* that move each of them, or -1 */
  int64_t shifts[LO_MAX_GRID_RANK];          /* of its position, in the first step */
} sweep;

typedef struct aligner {
  const lo_nest *nest;
  sweep sweeps[MAX_SWEEPS];
  int count, rank;
  int64_t slopes[LO_MAX_GRID_RANK];
} aligner;

static bool is_rectangular(const lo_nest_loop *loop) {
  return !loop->clipped && !loop->rolled && !lo_poly_loops(loop->lower) &&
         !lo_poly_loops(loop->upper);
}

static const lo_access *first_store(const lo_nest *nest, lo_statement_set statements) {
  LO_EACH (s, statements)
    if (lo_statement_store(&nest->statements[s])->access->reference)
      return lo_statement_store(&nest->statements[s])->access;
  return NULL;
}

/* Subscript D of ACCESS in elements, or NULL.  Those of rows behind pointers count bytes. */
static const lo_poly *coordinate(const lo_nest *nest, const lo_access *access, int d) {
  const lo_array *array = &nest->arrays[access->array];
  int64_t unit = d == array->rank - 1 ? access->width : array->table ? array->table->type->size : 1;
  return lo_poly_divide(nest->arena, access->subscripts[d], unit);
}

/* The loops of W must move its subscripts in their own order, each by one. */
static bool find_position(aligner *a, sweep *w) {
  const lo_nest *nest = a->nest;
  const lo_access *store = first_store(nest, w->statements);
  int rank = store && store->subscripted ? nest->arrays[store->array].rank : 0;
  if (!rank || rank > LO_MAX_GRID_RANK || (a->rank && rank != a->rank))
    return false;
  a->rank = rank;
  lo_loop_set left = nest->loops[w->loop].around & ~LO_LOOP_BIT(LO_TIME_LOOP);
  for (int d = 0; d < rank; d++) {
    w->position[d] = coordinate(nest, store, d);
    if (!w->position[d])
      return false;
    lo_loop_set moving = lo_poly_loops(w->position[d]);
    w->loops[d] = moving ? __builtin_ctz(moving) : -1;
    if (moving && (moving != (left & -left) || !lo_poly_is_affine(w->position[d]) ||
                   lo_poly_at(w->position[d], LO_COUNTER(w->loops[d])) != 1))
      return false;
    left &= ~moving;
  }
  return !left;
}

static bool shares_a_loop(const lo_nest *nest, int loop, int other) {
  return (nest->loops[loop].around & nest->loops[other].around) != LO_LOOP_BIT(LO_TIME_LOOP);
}

static bool find_sweeps(aligner *a) {
  const lo_nest *nest = a->nest;
  for (int loop = 0; loop < nest->loop_count; loop++)
    if (!is_rectangular(&nest->loops[loop]))
      return false;
  for (int s = 0; s < nest->statement_count; s++) {
    int loop = nest->statements[s].loop;
    if (loop < 0)
      return false;
    if (!a->count || loop != a->sweeps[a->count - 1].loop) {
      if (a->count == MAX_SWEEPS ||
          (a->count && shares_a_loop(nest, loop, a->sweeps[a->count - 1].loop)))
        return false;
      a->sweeps[a->count++].loop = loop;
    }
    a->sweeps[a->count - 1].statements |= LO_STATEMENT_BIT(s);
  }
  for (int w = 0; w < a->count; w++)
    if (!find_position(a, &a->sweeps[w]))
      return false;
  return a->count > 1;
}

static int sweep_of(const aligner *a, int statement) {
  int w = 0;
  while (!(a->sweeps[w].statements >> statement & 1))
    w++;
  return w;
}

/* Each variable must be fresh in every iteration of the one sweep that uses it. */
static bool has_only_temporaries(const aligner *a) {
  const lo_nest *nest = a->nest;
  int *users = LO_NEW(nest->arena, int, nest->array_count); /* a sweep's number plus one */
  for (int s = 0; s < nest->statement_count; s++)
    for (int n = 0; n < nest->statements[s].node_count; n++) {
      const lo_access *access = nest->statements[s].nodes[n].access;
      if (!access || access->reference)
        continue;
      int *user = &users[access->array], w = sweep_of(a, s);
      if ((*user && *user != w + 1) || nest->arrays[access->array].kind != LO_ARRAY_VARIABLE ||
          nest->arrays[access->array].private_in != nest->loops[a->sweeps[w].loop].around)
        return false;
      *user = w + 1;
    }
  return true;
}

/* By how much, in dimension D, the position of the sink of DEPENDENCE lies before its source's. */
static bool find_reach(const aligner *a, const lo_dependence *dependence, int d, int64_t *reach) {
  const lo_nest *nest = a->nest;
  const lo_access *from = nest->statements[dependence->from].nodes[dependence->source].access,
                  *to = nest->statements[dependence->to].nodes[dependence->sink].access;
  int64_t behind = 0, ahead = 0;
  *reach = 0;
  if (!from->reference)
    return true;
  if (from->array != to->array || nest->arrays[from->array].rank != a->rank || !from->subscripted ||
      !to->subscripted || from->width != to->width ||
      !lo_poly_gap(coordinate(nest, from, d), a->sweeps[sweep_of(a, dependence->from)].position[d],
                   &behind) ||
      !lo_poly_gap(coordinate(nest, to, d), a->sweeps[sweep_of(a, dependence->to)].position[d],
                   &ahead))
    return false;
  return !__builtin_sub_overflow(ahead, behind, reach) && *reach >= -MAX_SLOPE &&
         *reach <= MAX_SLOPE;
}

/* Each sweep is shifted as little as the earlier ones of its step allow, and each step likewise. */
static bool find_shifts(aligner *a, lo_graph graph, int d) {
  for (int w = 0; w <= a->count; w++)
    for (const lo_dependence *item = graph.items; item < graph.items + graph.count; item++) {
      int from = sweep_of(a, item->from), to = sweep_of(a, item->to);
      if (item->carrier == LO_TIME_LOOP ? w < a->count : to != w)
        continue;
      int64_t reach = 0;
      if (!find_reach(a, item, d, &reach))
        return false;
      int64_t lack = a->sweeps[from].shifts[d] + reach - a->sweeps[to].shifts[d];
      if (item->carrier == LO_TIME_LOOP)
        a->slopes[d] = lack > a->slopes[d] ? lack : a->slopes[d];
      else if (lack > 0 && from == to)
        return false;
      else if (lack > 0)
        a->sweeps[to].shifts[d] += lack;
    }
  return a->slopes[d] <= MAX_SLOPE;
}

static lo_domain with_equality(lo_arena *arena, lo_domain domain, const lo_poly *zero) {
  return lo_domain_with(arena, lo_domain_with(arena, domain, zero),
                        lo_poly_scale(arena, zero, -1, 0));
}

/* The new counter of dimension D, where the old counter that moves it is zero. */
static const lo_poly *origin(const aligner *a, const sweep *w, int d) {
  lo_arena *arena = a->nest->arena;
  return lo_poly_add(
      arena, lo_poly_term(arena, LO_COUNTER(LO_TIME_LOOP), a->slopes[d]),
      lo_poly_scale(arena, lo_poly_invariant_part(arena, w->position[d]), 1, w->shifts[d]));
}

static const lo_access *in_all_loops(lo_nest *nest, const lo_access *access) {
  lo_access *result = lo_copy(nest->arena, access, 1, sizeof *access);
  lo_array *variable = &nest->arrays[access->array];
  variable->private_in = nest->loops[nest->loop_count - 1].around;
  variable->rank = nest->loop_count;
  for (int loop = 0; loop < nest->loop_count; loop++)
    result->subscripts[loop] = lo_poly_symbol(nest->arena, LO_COUNTER(loop));
  return result;
}

static void move_to_innermost(lo_nest *nest, lo_statement *statement) {
  for (lo_node *node = statement->nodes; node < statement->nodes + statement->node_count; node++) {
    node->paths = node->loop == statement->loop ? node->paths : NULL;
    node->loop = nest->loop_count - 1;
    if (node->access && !node->access->reference)
      node->access = in_all_loops(nest, node->access);
  }
  statement->loop = nest->loop_count - 1;
}

static bool move_sweep(const aligner *a, lo_nest *nest, int number) {
  lo_arena *arena = nest->arena;
  const sweep *w = &a->sweeps[number];
  const lo_poly *counter = lo_poly_symbol(arena, LO_COUNTER(LO_SWEEP_LOOP));
  lo_recounting change = {arena, .added = with_equality(arena, (lo_domain){0},
                                                        lo_poly_scale(arena, counter, 1, -number))};
  for (int d = 0; d < a->rank; d++) {
    const lo_poly *count = lo_poly_sub(
        arena, lo_poly_symbol(arena, LO_COUNTER(LO_FIRST_GRID_LOOP + d)), origin(a, w, d));
    if (!count)
      return false;
    if (w->loops[d] >= 0)
      change.counts[w->loops[d]] = count;
    else
      change.added = with_equality(arena, change.added, count);
  }
  LO_EACH (s, w->statements) {
    lo_recount_statement(&change, nest, s);
    move_to_innermost(nest, &nest->statements[s]);
  }
  return !change.failed;
}

/* One that has a loop for each dimension, or NULL. */
static const sweep *full_sweep(const aligner *a) {
  for (const sweep *w = a->sweeps; w < a->sweeps + a->count; w++)
    if (a->nest->loops[w->loop].depth == a->rank)
      return w;
  return NULL;
}

/* The loops take their names and their loose bounds from the sweep FULL.  Only the statements'
   domains say where they run. */
static bool replace_loops(const aligner *a, lo_nest *nest, const sweep *full) {
  lo_arena *arena = nest->arena;
  lo_region *region = lo_copy(arena, nest->region, 1, sizeof *region);
  nest->region = region;
  nest->renumbered = true;
  nest->plain = NULL;
  nest->loop_count = LO_FIRST_GRID_LOOP + a->rank;
  region->loops = LO_NEW(arena, lo_region_loop, nest->loop_count);
  region->loops[LO_TIME_LOOP] = a->nest->region->loops[LO_TIME_LOOP];
  region->loops[LO_SWEEP_LOOP].index = "sweep";
  for (int loop = LO_SWEEP_LOOP; loop < nest->loop_count; loop++)
    nest->loops[loop] = (lo_nest_loop){.parent = loop - 1,
                                       .depth = loop,
                                       .around = LO_LOOP_BIT(loop + 1) - 1,
                                       .lower = lo_poly_constant(arena, 0),
                                       .upper = lo_poly_constant(arena, a->count - 1),
                                       .domain = nest->loops[LO_TIME_LOOP].domain,
                                       .clipped = true};
  for (int d = 0; d < a->rank; d++) {
    lo_nest_loop *loop = &nest->loops[LO_FIRST_GRID_LOOP + d];
    region->loops[LO_FIRST_GRID_LOOP + d] = a->nest->region->loops[full->loops[d]];
    loop->lower = lo_poly_add(arena, a->nest->loops[full->loops[d]].lower, origin(a, full, d));
    loop->upper = lo_poly_add(arena, a->nest->loops[full->loops[d]].upper, origin(a, full, d));
    if (!loop->lower || !loop->upper)
      return false;
  }
  return true;
}

lo_time_steps lo_align_sweeps(const lo_nest *nest, lo_graph graph) {
  aligner a = {.nest = nest};
  const sweep *full = find_sweeps(&a) && has_only_temporaries(&a) ? full_sweep(&a) : NULL;
  for (int d = 0; full && d < a.rank; d++)
    full = find_shifts(&a, graph, d) ? full : NULL;
  lo_nest *aligned = full ? lo_nest_copy(nest) : NULL;
  if (!aligned || !replace_loops(&a, aligned, full))
    return (lo_time_steps){0};
  lo_time_steps steps = {.nest = aligned, .sweep_count = a.count, .rank = a.rank};
  for (int w = 0; w < a.count; w++) {
    steps.sweeps[w] = a.sweeps[w].statements;
    if (!move_sweep(&a, aligned, w))
      return (lo_time_steps){0};
  }
  for (int d = 0; d < a.rank; d++) {
    const lo_nest_loop *loop = &nest->loops[full->loops[d]];
    steps.slopes[d] = a.slopes[d];
    steps.extents[d] =
        lo_poly_scale(nest->arena, lo_poly_sub(nest->arena, loop->upper, loop->lower), 1, 1);
  }
  return steps;
}
