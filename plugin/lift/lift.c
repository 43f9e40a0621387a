/* From a region to the nest model.

   The blocks are swept in order.  A sweep gives each integer and pointer a polynomial form
   (forms.c), finds induction variables and trip counts (induction.c), and works out under which
   conditions each block runs (paths.c).  Each helps the others: a trip count decides a branch,
   which makes a pointer an induction variable of the loop outside.  So sweeps are repeated until
   one learns nothing, and a last one checks all that was learnt and records what it rests on
   (assume.c).  The number of sweeps is bounded.  Flags (conditions.c) are made only once nothing is
   left to learn without them, since until then the guard of every inner loop looks like one.

   The values that matter then become operations on arrays and variables (body.c), the arrays get
   their dimensions (arrays.c), accumulators go back to the memory that they were promoted from
   (unpromote.c), and the body is divided into statements (statements.c).

   Each way of seeing more in a region can also make it fail, so it is then tried without. */
#include "lifter.h"
#include "loopopt/iteration.h"

enum { MAX_SWEEPS = 2 * LO_MAX_DEPTH + 12 };

static void start_sweep(lo_lifter *l) {
  l->changed = l->stale_guard = l->stale_test = false;
  l->untested = l->used = 0;
  l->flag_count = l->outermost_flag_count = 0;
  l->refusal = (lo_refusal){0};
  lo_undo_assumptions(l, (lo_mark){.facts = l->known});
  for (int v = 0; v < l->region->value_count; v++) {
    lo_value_state *state = &l->values[v];
    if (l->region->values[v].block >= 0) {
      state->form = (lo_form){.base = -1};
      state->invariant = state->is_row = state->opaque = state->stale = false;
      l->nest->leaders[v] = v;
    }
    state->comparison.difference = state->by_cases.difference = NULL;
    state->conjunction.bounds.count = 0;
    l->nest->guards[v].condition = -1;
  }
  for (int v = 0; l->units && v < l->region->value_count; v++) {
    if (l->region->values[v].block < 0)
      lo_assume_unit_stride(l, v);
  }
}

static bool selects_invariants(const lo_lifter *l, int value) {
  const int *args = l->region->values[value].args;
  return l->values[args[1]].invariant && l->values[args[2]].invariant;
}

static void sweep_block(lo_lifter *l, int b) {
  const lo_region_block *block = &l->region->blocks[b];
  lo_reach_block(l, b);
  if (!l->blocks[b].reached)
    return;
  if (lo_is_header(l, b))
    lo_enter_loop(l, block->loop);
  for (int v = block->first; v < block->end; v++)
    if (l->region->values[v].block == b) {
      if (l->region->values[v].op == LO_OP_SELECT && !selects_invariants(l, v))
        lo_try_flag(l, l->region->values[v].args[0], b);
      lo_find_form(l, v);
      lo_assume_unit_stride(l, v);
      lo_find_comparison(l, v);
    }
  if (block->loop < 0)
    return;
  if (l->region->loops[block->loop].exit == b)
    lo_find_trip_count(l, block->loop);
  lo_follow_branch(l, b);
  if (l->region->loops[block->loop].latch == b) {
    lo_leave_loop(l, block->loop);
    lo_find_loop_staleness(l, block->loop);
  }
}

/* A load is no invariant if the nest stores to the very same place. */
static void find_varying_loads(lo_lifter *l) {
  const lo_value *values = l->region->values;
  for (int load = 0; load < l->region->value_count; load++) {
    if (values[load].op != LO_OP_LOAD || !l->values[load].invariant)
      continue;
    lo_form from = l->values[values[load].args[0]].form;
    for (int store = 0; store < l->region->value_count; store++) {
      if (values[store].op != LO_OP_STORE)
        continue;
      lo_form to = l->values[values[store].args[0]].form;
      if (from.base != to.base || values[load].member != values[store].member)
        continue;
      /* The same place, or an element of an array that is written. */
      if (lo_poly_equal(from.poly, to.poly) || !lo_poly_is_constant(to.poly))
        l->values[load].varies = l->changed = true;
    }
  }
}

/* After a sweep that has learnt nothing: whether there is more to try. */
static bool go_further(lo_lifter *l) {
  if (l->flags_open || !(l->tried & LO_WAY_FLAGS))
    return lo_avoid_more_blocks(l) || lo_follow_windows(l);
  return l->flags_open = true;
}

static bool settle(lo_lifter *l) {
  for (int v = 0; v < l->region->value_count; v++) {
    l->values[v].twin = -1;
    l->nest->leaders[v] = v;
    if (l->region->values[v].block < 0)
      lo_find_form(l, v);
  }
  for (int b = 0; b < l->region->block_count; b++)
    l->avoided[b] = l->region->blocks[b].barred;
  lo_guess_reloads(l);
  for (int sweep = 0; sweep < MAX_SWEEPS; sweep++) {
    start_sweep(l);
    for (int b = 0; b < l->region->block_count; b++)
      sweep_block(l, b);
    find_varying_loads(l);
    l->changed = l->changed || go_further(l);
    if (!l->changed && (l->settled || l->refusal.reason))
      return !l->refusal.reason;
    l->settled = !l->changed;
  }
  lo_refuse(l, LO_REASON_UNKNOWN_TRIP_COUNT, 0);
  return false;
}

static lo_nest *start_nest(lo_arena *arena, const lo_region *region) {
  lo_nest *nest = LO_NEW(arena, lo_nest, 1);
  nest->arena = arena;
  nest->region = region;
  nest->applied = region->applied;
  nest->loop_count = region->loop_count;
  nest->guards = LO_NEW(arena, lo_guard, region->value_count);
  nest->leaders = LO_NEW(arena, int, region->value_count);
  for (int i = 0; i < region->loop_count; i++) {
    int parent = region->loops[i].parent;
    nest->loops[i] = (lo_nest_loop){.parent = parent,
                                    .depth = parent < 0 ? 0 : nest->loops[parent].depth + 1,
                                    .around = lo_nest_around(nest, parent) | LO_LOOP_BIT(i)};
  }
  return nest;
}

typedef struct attempt {
  lo_nest *nest; /* NULL if it failed */
  lo_refusal refusal;
  unsigned tried, used; /* sets of lo_way */
} attempt;

static attempt lift(lo_arena *arena, const lo_region *region, const bool *units, unsigned ways) {
  lo_lifter l = {.arena = arena,
                 .region = region,
                 .nest = start_nest(arena, region),
                 .ways = ways,
                 .units = units,
                 .avoided = LO_NEW(arena, bool, region->block_count),
                 .values = LO_NEW(arena, lo_value_state, region->value_count),
                 .blocks = LO_NEW(arena, lo_block_state, region->block_count),
                 .loops = LO_NEW(arena, lo_loop_state, region->loop_count),
                 .stack = LO_NEW(arena, int, region->value_count),
                 .required = LO_NEW(arena, int, region->value_count)};
  if (settle(&l))
    lo_build_body(&l);
  for (int loop = 0; loop < region->loop_count; loop++)
    if (!l.blocks[region->loops[loop].header].reached) {
      l.nest->loops[loop].lower = lo_poly_constant(arena, 0);
      l.nest->loops[loop].upper = lo_poly_constant(arena, -1);
      l.nest->loops[loop].domain = (lo_domain){0};
    } else if (!l.refusal.reason) {
      lo_loosen_bounds(&l, loop);
    }
  if (!l.refusal.reason)
    lo_shape_arrays(&l);
  if (!l.refusal.reason) {
    lo_unpromote(&l);
    if (!lo_divide_body(&l))
      lo_refuse(&l, LO_REASON_TOO_LARGE, 0);
    else if ((ways & LO_WAY_CONJUNCTIONS) && region->transforms)
      lo_trim_statements(&l);
  }
  for (int a = 0; a < l.nest->array_count; a++)
    l.tried |= l.nest->arrays[a].table ? LO_WAY_ROWS : 0;
  l.nest->applied |= (l.used & LO_WAY_FLAGS ? LO_TRANSFORM_BIT(UNSWITCH) : 0) |
                     (units ? LO_TRANSFORM_BIT(UNIT_STRIDE) : 0);
  return (attempt){l.refusal.reason ? NULL : l.nest, l.refusal, l.tried | l.used, l.used};
}

static attempt lift_rows_or_not(lo_arena *arena, const lo_region *region, const bool *units,
                                unsigned ways) {
  attempt first = lift(arena, region, units, ways | LO_WAY_ROWS);
  return first.nest || !(first.tried & LO_WAY_ROWS) ? first : lift(arena, region, units, ways);
}

static bool has_barred_block(const lo_region *region) {
  for (int b = 0; b < region->block_count; b++)
    if (region->blocks[b].barred)
      return true;
  return false;
}

static attempt lift_somehow(lo_arena *arena, const lo_region *region, const bool *units) {
  unsigned ways = LO_WAY_CONJUNCTIONS | LO_WAY_CHOICES |
                  (region->transforms & LO_TRANSFORM_BIT(UNSWITCH) ? LO_WAY_FLAGS : 0);
  attempt full = lift_rows_or_not(arena, region, units, ways);
  if (full.nest ? !full.used || !region->transforms : !(full.tried & ways))
    return full;
  /* Without flags, more would be assumed than is needed to keep out of them. */
  if (full.nest && (full.used & LO_WAY_FLAGS) && has_barred_block(region))
    return full;
  attempt plain = lift_rows_or_not(arena, region, units, 0);
  if (!full.nest)
    return plain;
  full.nest->plain = plain.nest;
  return full;
}

lo_nest *lo_lift(lo_arena *arena, const lo_region *region, lo_refusal *refusal) {
  attempt result = lift_somehow(arena, region, NULL);
  *refusal = result.refusal;
  const lo_region *absorbed = result.nest ? NULL : lo_absorb_last_loop(arena, region);
  if (absorbed)
    result = lift_somehow(arena, absorbed, NULL);
  return result.nest;
}

lo_nest *lo_lift_with_unit_strides(const lo_nest *nest) {
  const bool *units = lo_guess_unit_strides(nest);
  return units ? lift_somehow(nest->arena, nest->region, units).nest : NULL;
}
