/* From a region to the nest model.

   The blocks are swept in order.  A sweep gives each integer and pointer a polynomial form
   (forms.c), finds induction variables and trip counts (induction.c), and works out under which
   conditions each block runs (paths.c).  Each helps the others: a trip count decides a branch,
   which makes a pointer an induction variable of the loop outside.  So sweeps are repeated until
   one learns nothing, and a last one checks all that was learnt and records what it rests on
   (assume.c).  The number of sweeps is bounded.

   The values that matter then become operations on arrays and variables (body.c), the arrays get
   their dimensions (arrays.c), accumulators go back to the memory that they were promoted from
   (unpromote.c), and the body is divided into statements (statements.c). */
#include "lifter.h"

enum { MAX_SWEEPS = 2 * LO_MAX_DEPTH + 4 };

static void start_sweep(lo_lifter *l) {
  l->changed = l->stale_guard = l->stale_test = false;
  l->untested = 0;
  l->refusal = (lo_refusal){0};
  lo_undo_assumptions(l, (lo_mark){.facts = l->known});
  for (int v = 0; v < l->region->value_count; v++) {
    lo_value_state *state = &l->values[v];
    if (l->region->values[v].block >= 0) {
      state->form = (lo_form){.base = -1};
      state->invariant = state->is_row = state->opaque = state->stale = false;
      state->comparison.difference = NULL;
      l->nest->leaders[v] = v;
    }
  }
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
      lo_find_form(l, v);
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

static bool settle(lo_lifter *l) {
  for (int v = 0; v < l->region->value_count; v++) {
    l->values[v].twin = -1;
    l->nest->leaders[v] = v;
    if (l->region->values[v].block < 0)
      lo_find_form(l, v);
  }
  lo_guess_reloads(l);
  for (int sweep = 0; sweep < MAX_SWEEPS; sweep++) {
    start_sweep(l);
    for (int b = 0; b < l->region->block_count; b++)
      sweep_block(l, b);
    find_varying_loads(l);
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
  nest->leaders = LO_NEW(arena, int, region->value_count);
  for (int i = 0; i < region->loop_count; i++) {
    int parent = region->loops[i].parent;
    nest->loops[i] = (lo_nest_loop){.parent = parent,
                                    .depth = parent < 0 ? 0 : nest->loops[parent].depth + 1,
                                    .around = lo_nest_around(nest, parent) | LO_LOOP_BIT(i)};
  }
  return nest;
}

static lo_nest *lift(lo_arena *arena, const lo_region *region, bool *with_rows,
                     lo_refusal *refusal) {
  lo_lifter l = {.arena = arena,
                 .region = region,
                 .nest = start_nest(arena, region),
                 .with_rows = *with_rows,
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
    }
  if (!l.refusal.reason)
    lo_shape_arrays(&l);
  if (!l.refusal.reason) {
    lo_unpromote(&l);
    if (!lo_divide_body(&l))
      lo_refuse(&l, LO_REASON_TOO_LARGE, 0);
  }
  *refusal = l.refusal;
  *with_rows = false;
  for (int a = 0; a < l.nest->array_count; a++)
    *with_rows |= l.nest->arrays[a].table != NULL;
  return l.refusal.reason ? NULL : l.nest;
}

lo_nest *lo_lift(lo_arena *arena, const lo_region *region, lo_refusal *refusal) {
  bool with_rows = true;
  lo_nest *nest = lift(arena, region, &with_rows, refusal);
  if (nest || !with_rows)
    return nest;
  with_rows = false;
  return lift(arena, region, &with_rows, refusal);
}
