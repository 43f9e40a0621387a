/* Induction variables and trip counts.

   A header's PHI starts as a scratch symbol.  If the value from the latch turns out to be that
   symbol plus an invariant, the PHI is an induction variable, and later sweeps give it a closed
   form and check the step again.  A loop's counter starts at 0, except that in a triangular loop it
   starts at the outer counters, as the user's index does, so that interchange means what the user
   would mean by it.

   It may also start at a maximum, or count from the start of a window (windows.c). */
#include <stdlib.h>

#include "lifter.h"

static const lo_region_block *header_of(const lo_lifter *l, int loop) {
  return &l->region->blocks[l->region->loops[loop].header];
}

static bool is_phi_of(const lo_lifter *l, int value, int loop) {
  const lo_value *v = &l->region->values[value];
  return v->op == LO_OP_PHI && v->block == l->region->loops[loop].header;
}

/* GCC turns a bound that is loaded in each iteration into a PHI of a load before the loop and
   loads within it.  Guess that they all agree; the run-time test will check. */
void lo_guess_reloads(lo_lifter *l) {
  const lo_value *values = l->region->values;
  for (int phi = header_of(l, 0)->first; phi < header_of(l, 0)->end; phi++) {
    if (!is_phi_of(l, phi, 0) || !l->values[values[phi].args[0]].form.poly)
      continue;
    int count = 0;
    bool reloaded = true;
    l->values[phi].visit = ++l->visit;
    l->stack[count++] = phi;
    for (int i = 0; i < count && reloaded; i++) {
      const lo_value *v = &values[l->stack[i]];
      reloaded = v->op == LO_OP_PHI || v->op == LO_OP_LOAD;
      for (int a = i == 0; v->op == LO_OP_PHI && a < v->arg_count; a++)
        if (l->values[v->args[a]].visit != l->visit) {
          l->values[v->args[a]].visit = l->visit;
          l->stack[count++] = v->args[a];
        }
    }
    for (int i = 0; i < count && reloaded; i++)
      if (values[l->stack[i]].op == LO_OP_LOAD) {
        l->values[l->stack[i]].twin = values[phi].args[0];
      } else if (lo_is_header(l, values[l->stack[i]].block)) {
        l->values[l->stack[i]].phi = LO_PHI_INDUCTION;
        l->values[l->stack[i]].step = lo_poly_constant(l->arena, 0);
      }
  }
}

/* The PHI that the exit test looks at, or -1. */
static int controlling_phi(const lo_lifter *l, int loop) {
  const lo_value *values = l->region->values;
  const lo_value *test = &values[l->region->blocks[l->region->loops[loop].exit].condition];
  for (int side = 0; side < test->arg_count; side++) {
    int v = test->args[side];
    while (values[v].op == LO_OP_ADD || values[v].op == LO_OP_CONVERT)
      v = values[v].args[0];
    if (is_phi_of(l, v, loop) && values[v].type->kind == LO_TYPE_INTEGER)
      return v;
  }
  return -1;
}

/* Affine bounds that say BOUND >= 0 within LOOP; none if there are no such. */
static lo_domain affine_bounds(lo_lifter *l, int loop, const lo_poly *bound) {
  if (!lo_has_choices(bound))
    return lo_domain_with(l->arena, (lo_domain){0}, bound);
  int entry = header_of(l, loop)->predecessors[0];
  return lo_as_conjunction(l, bound, entry < 0 ? (lo_domain){0} : l->blocks[entry].domain);
}

static const lo_poly *first_count(lo_lifter *l, int loop) {
  const lo_poly *zero = lo_poly_constant(l->arena, 0);
  int phi = controlling_phi(l, loop);
  if (phi < 0 || l->values[phi].phi != LO_PHI_INDUCTION)
    return zero;
  const lo_poly *step = l->values[phi].step;
  const lo_poly *start = l->values[l->region->values[phi].args[0]].form.poly;
  if (!lo_poly_is_constant(step) || llabs(lo_poly_at(step, 0)) != 1)
    return zero;
  if (lo_has_choices(start)) {
    const lo_poly *lower = lo_poly_mul(l->arena, start, step);
    const lo_poly *bound = lo_poly_sub(l->arena, lo_poly_symbol(l->arena, LO_COUNTER(loop)), lower);
    return affine_bounds(l, loop, bound).count ? lower : zero;
  }
  if (!lo_poly_is_affine(start))
    return zero;
  start = lo_poly_sub(l->arena, start, lo_poly_invariant_part(l->arena, start));
  for (int i = 0; i < start->count; i++)
    if (llabs(start->terms[i].coefficient) != 1)
      return zero;
  return lo_poly_mul(l->arena, start, step);
}

static lo_form scratch_form(lo_lifter *l, int phi, lo_form start) {
  lo_value_state *state = &l->values[phi];
  const lo_type *type = l->region->values[phi].type;
  if (!state->symbol && LO_FIRST_SCRATCH + l->scratch_count < LO_FIRST_CHOICE) {
    state->symbol = LO_FIRST_SCRATCH + l->scratch_count;
    l->scratch[l->scratch_count++] = phi;
  }
  if (!state->symbol)
    return (lo_form){.base = -1};
  return (lo_form){lo_poly_symbol(l->arena, state->symbol), start.base, !type->wraps};
}

/* Whether POLY can be computed before any value of the block FROM or after it. */
static bool is_known_before(const lo_lifter *l, const lo_poly *poly, int from) {
  const lo_nest *nest = l->nest;
  bool used[LO_FIRST_SCRATCH] = {0};
  for (int p = nest->parameter_count - 1; p >= 0; p--) {
    const lo_parameter *parameter = &nest->parameters[p];
    int symbol = LO_FIRST_PARAMETER + p;
    if (!used[symbol] && !lo_poly_mentions(poly, symbol, symbol))
      continue;
    for (int s = LO_FIRST_PARAMETER; parameter->kind == LO_PARAMETER_QUOTIENT && s < symbol; s++)
      used[s] |=
          lo_poly_mentions(parameter->dividend, s, s) || lo_poly_mentions(parameter->divisor, s, s);
    if ((parameter->kind != LO_PARAMETER_QUOTIENT &&
         l->region->values[parameter->value].block >= from) ||
        (parameter->kind == LO_PARAMETER_DIFFERENCE &&
         l->region->values[parameter->other].block >= from))
      return false;
  }
  return true;
}

static void bound_counter(lo_lifter *l, int loop) {
  lo_nest_loop *model = &l->nest->loops[loop];
  lo_loop_state *state = &l->loops[loop];
  lo_block_state *header = &l->blocks[l->region->loops[loop].header];
  const lo_poly *counter = lo_poly_symbol(l->arena, LO_COUNTER(loop));
  state->lower_bounds = affine_bounds(l, loop, lo_poly_sub(l->arena, counter, model->lower));
  state->upper_bounds = affine_bounds(l, loop, lo_poly_sub(l->arena, model->upper, counter));
  if (model->upper && !state->upper_bounds.count)
    lo_refuse(l, LO_REASON_UNKNOWN_TRIP_COUNT, loop);
  model->domain = header->domain = lo_domain_meet(
      l->arena, lo_domain_meet(l->arena, header->domain, state->lower_bounds), state->upper_bounds);
}

void lo_enter_loop(lo_lifter *l, int loop) {
  lo_nest_loop *model = &l->nest->loops[loop];
  lo_block_state *header = &l->blocks[l->region->loops[loop].header];
  const lo_poly *lower = first_count(l, loop), *shift = l->loops[loop].shift;
  if (shift) {
    lower = lo_poly_sub(l->arena, lower, shift);
    l->used |= LO_WAY_CHOICES;
  }
  if (!lo_poly_equal(lower, model->lower)) {
    l->changed |= model->upper != NULL;
    model->upper = NULL;
  }
  model->lower = lower;
  model->wrap_assumed = false;
  const lo_poly *counter = lo_poly_symbol(l->arena, LO_COUNTER(loop));
  const lo_poly *iteration = lo_poly_sub(l->arena, counter, lower);
  /* The bounds decide branches in the body, which early loads may rely on; so test them first. */
  const lo_poly *span = lo_poly_sub(l->arena, model->upper, lower);
  bool tested =
      !span || (!lo_has_choices(span) && is_known_before(l, span, l->region->loops[loop].header) &&
                (!l->settled || lo_assume(l, span, header->domain)));
  l->untested |= tested ? 0 : LO_LOOP_BIT(loop);
  bound_counter(l, loop);

  for (int phi = header_of(l, loop)->first; phi < header_of(l, loop)->end; phi++) {
    if (!is_phi_of(l, phi, loop))
      continue;
    lo_value_state *state = &l->values[phi];
    int entry = l->region->values[phi].args[0];
    lo_form start = l->values[entry].form;
    state->stale = l->values[entry].stale;
    if (state->phi == LO_PHI_OTHER || !start.poly)
      continue;
    if (state->phi == LO_PHI_UNKNOWN) {
      state->form = scratch_form(l, phi, start);
      continue;
    }
    state->form = start;
    state->form.poly =
        lo_poly_add(l->arena, start.poly, lo_poly_mul(l->arena, state->step, iteration));
    state->form.exact &= !state->inexact;
    if (!state->step->count && l->values[entry].invariant) {
      state->invariant = true;
      l->nest->leaders[phi] = l->nest->leaders[entry];
    }
  }
}

/* DIVIDEND / DIVISOR rounded down, for a positive divisor.  If EXACTLY, it must leave nothing. */
static const lo_poly *quotient(lo_lifter *l, const lo_poly *dividend, const lo_poly *divisor,
                               bool exactly) {
  lo_arena *arena = l->arena;
  bool constant = lo_poly_is_constant(divisor);
  if (constant) {
    int64_t by = lo_poly_at(divisor, 0), term = lo_poly_at(dividend, 0);
    const lo_poly *whole = lo_poly_divide(arena, lo_poly_scale(arena, dividend, 1, -term), by);
    if (whole)
      return exactly && term % by ? NULL
                                  : lo_poly_scale(arena, whole, 1, lo_floor_divide(term, by));
  }
  if (lo_poly_loops(dividend) || lo_has_choices(dividend) ||
      !lo_assume(l, lo_poly_scale(arena, divisor, 1, -1), (lo_domain){0}))
    return NULL;
  const lo_poly *result = lo_parameter_poly(
      l, (lo_parameter){.kind = LO_PARAMETER_QUOTIENT, .dividend = dividend, .divisor = divisor});
  const lo_poly *rest = lo_poly_sub(arena, dividend, lo_poly_mul(arena, result, divisor));
  if (constant && rest) {
    lo_domain bounds = lo_domain_with(arena, (lo_domain){0}, rest);
    bounds =
        lo_domain_with(arena, bounds, lo_poly_scale(arena, rest, -1, lo_poly_at(divisor, 0) - 1));
    l->known = lo_domain_meet(arena, l->known, bounds);
    l->nest->facts = lo_domain_meet(arena, l->nest->facts, bounds);
  }
  return exactly && !lo_assume(l, lo_poly_scale(arena, rest, -1, 0), (lo_domain){0}) ? NULL
                                                                                     : result;
}

/* The last count of LOOP, which goes on while ROOM > 0 and uses some up in each iteration. */
static const lo_poly *last_count(lo_lifter *l, int loop, const lo_poly *room, bool exactly) {
  lo_arena *arena = l->arena;
  const lo_poly *use =
      lo_poly_scale(arena, lo_poly_coefficient(arena, room, LO_COUNTER(loop)), -1, 0);
  if (!lo_poly_is_linear(use) || !use->count || use->terms[use->count - 1].coefficient < 0)
    return NULL;
  const lo_poly *lower = l->nest->loops[loop].lower;
  const lo_poly *at_first = lo_poly_substitute(arena, room, LO_COUNTER(loop), lower);
  if (!exactly)
    at_first = lo_poly_add(arena, at_first, lo_poly_scale(arena, use, 1, -1));
  const lo_poly *upper =
      at_first ? lo_poly_add(arena, lower, quotient(l, at_first, use, exactly)) : NULL;
  return lo_poly_is_affine(upper) || lo_has_choices(upper) ? upper : NULL;
}

static const lo_poly *read_exit_test(lo_lifter *l, int loop) {
  lo_arena *arena = l->arena;
  int exit = l->region->loops[loop].exit;
  const lo_region_block *block = &l->region->blocks[exit];
  const lo_value *test = &l->region->values[block->condition];
  if (test->op < LO_OP_LT || test->op > LO_OP_NE || !lo_paths_all(&l->blocks[exit].paths))
    return NULL;
  int a = test->args[0], b = test->args[1];
  const lo_poly *room = lo_difference(l, l->values[a].form, l->values[b].form);
  if (!lo_is_linear_by_cases(room) || (lo_hidden_loops(l, room) & LO_LOOP_BIT(loop)))
    return NULL;
  bool stays = lo_loop_left(l, exit, block->successors[0]) < 0;
  lo_domain domain = l->blocks[exit].domain;
  if (test->op == LO_OP_EQ || test->op == LO_OP_NE) {
    /* Congruence is enough here, as long as the distance to go is within the type. */
    const lo_poly *step = lo_poly_coefficient(arena, room, LO_COUNTER(loop));
    if (stays != (test->op == LO_OP_NE) || !step->count || !lo_require(l, a) || !lo_require(l, b))
      return NULL;
    if (step->terms[step->count - 1].coefficient > 0)
      room = lo_poly_scale(arena, room, -1, 0);
    int bits = l->region->values[a].type->bits;
    if (l->settled && bits < l->region->index_type->bits &&
        !lo_assume(l, lo_poly_scale(arena, room, -1, (INT64_C(1) << bits) - 1), domain))
      return NULL;
    if (l->settled && bits == l->region->index_type->bits && !lo_keep_in_range(l, room, domain))
      return NULL;
    return last_count(l, loop, room, true);
  }
  if (!lo_require_exact(l, a, domain) || !lo_require_exact(l, b, domain))
    return NULL;
  bool greater = (test->op == LO_OP_GT || test->op == LO_OP_GE) == stays;
  bool or_equal = (test->op == LO_OP_LE || test->op == LO_OP_GE) == stays;
  return last_count(l, loop, lo_poly_scale(arena, room, greater ? 1 : -1, or_equal), false);
}

void lo_find_trip_count(lo_lifter *l, int loop) {
  lo_nest_loop *model = &l->nest->loops[loop];
  const lo_poly *upper = read_exit_test(l, loop);
  const lo_poly *span = lo_poly_sub(l->arena, upper, model->lower);
  /* The body runs once before the test, so the bounds are true only if they allow that. */
  int entry = header_of(l, loop)->predecessors[0];
  if (!span ||
      (l->settled && !lo_assume(l, span, entry < 0 ? (lo_domain){0} : l->blocks[entry].domain))) {
    lo_refuse(l, LO_REASON_UNKNOWN_TRIP_COUNT, loop);
    if (l->settled)
      return;
  }
  if (upper == model->upper || lo_poly_equal(upper, model->upper))
    return;
  model->upper = upper;
  l->changed = true;
  if (span && !lo_poly_loops(span) && !lo_has_choices(span))
    l->wishes = lo_domain_with(l->arena, l->wishes, span);
}

/* Whether PHI takes over NEXT, an index, and starts as that would have been an iteration earlier.
 */
static bool lags_from_the_start(lo_lifter *l, int phi, const lo_poly *next) {
  int loop = lo_loop_of(l, phi);
  const lo_poly *before = lo_poly_scale(l->arena, l->nest->loops[loop].lower, 1, -1);
  return lo_poly_is_linear(next) &&
         lo_poly_equal(lo_poly_substitute(l->arena, next, LO_COUNTER(loop), before),
                       l->values[l->region->values[phi].args[0]].form.poly);
}

static void check_step(lo_lifter *l, int phi) {
  lo_value_state *state = &l->values[phi];
  int next = l->region->values[phi].args[1];
  lo_form form = l->values[next].form;
  const lo_poly *step =
      form.base == state->form.base ? lo_poly_sub(l->arena, form.poly, state->form.poly) : NULL;
  if (state->phi == LO_PHI_UNKNOWN) {
    if (form.base == state->form.base && lags_from_the_start(l, phi, form.poly))
      step = lo_poly_coefficient(l->arena, form.poly, LO_COUNTER(lo_loop_of(l, phi)));
    if (lo_poly_is_linear(step) && !lo_poly_loops(step)) {
      state->phi = LO_PHI_INDUCTION;
      state->step = step;
      state->inexact = !form.exact;
      l->changed = true;
    } else if (l->settled && form.base != state->form.base) {
      /* Its form claimed the base of its first value. */
      state->phi = LO_PHI_OTHER;
      l->changed = true;
    }
    return;
  }
  if (!lo_poly_equal(step, state->step)) {
    /* A step can be restated when a load is found to equal another value. */
    if (lo_poly_is_linear(step) && !lo_poly_loops(step) && !l->settled) {
      state->step = step;
      l->changed = true;
    } else if (l->settled || !l->changed) {
      state->phi = LO_PHI_OTHER;
      l->changed = true;
    }
  } else if (state->form.exact && !form.exact) {
    state->inexact = l->changed = true;
  } else if (!lo_require(l, next)) {
    state->phi = LO_PHI_OTHER;
    l->changed = true;
  }
}

void lo_leave_loop(lo_lifter *l, int loop) {
  for (int phi = header_of(l, loop)->first; phi < header_of(l, loop)->end; phi++)
    if (is_phi_of(l, phi, loop) && l->values[phi].form.poly)
      check_step(l, phi);
}

const lo_poly *lo_resolve_lag(lo_lifter *l, const lo_poly *poly, int loop, int iteration) {
  lo_arena *arena = l->arena;
  const lo_poly *counter = lo_poly_symbol(arena, LO_COUNTER(loop));
  if (lo_has_choices(poly) || lo_has_choices(l->nest->loops[loop].lower))
    return NULL;
  /* Go back an iteration at a time, replacing each PHI by what it was given. */
  for (int back = 0; poly && !lo_poly_is_linear(poly); back++) {
    if (back == 2)
      return NULL;
    const lo_poly *sum = poly;
    for (int s = 0; s < l->scratch_count; s++) {
      int symbol = LO_FIRST_SCRATCH + s, phi = l->scratch[s];
      if (!lo_poly_mentions(poly, symbol, symbol))
        continue;
      int given = l->region->values[phi].args[back < iteration];
      lo_form form = l->values[given].form;
      const lo_poly *factor = lo_poly_coefficient(arena, poly, symbol);
      if (!is_phi_of(l, phi, loop) || !lo_poly_is_constant(factor) || !form.poly ||
          lo_has_choices(form.poly) || (l->values[phi].form.exact && !form.exact) ||
          !lo_require(l, given))
        return NULL;
      const lo_poly *earlier = lo_poly_substitute(arena, form.poly, LO_COUNTER(loop),
                                                  lo_poly_scale(arena, counter, 1, -back - 1));
      earlier = lo_poly_sub(arena, earlier, lo_poly_symbol(arena, symbol));
      sum = lo_poly_add(arena, sum, lo_poly_mul(arena, factor, earlier));
    }
    poly = sum;
  }
  return poly;
}
