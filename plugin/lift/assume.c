/* What the model takes for granted.  A claim about every iteration is proved where it can be, and
   is otherwise reduced to one about the parameters, which the run-time test checks. */
#include <stdlib.h>

#include "lifter.h"

/* Larger constants come from the ranges of types, and prove nothing about dependences. */
enum { USEFUL_CONSTANT = 1 << 30, MAX_ASSUMPTIONS = 200 };

lo_mark lo_mark_assumptions(const lo_lifter *l) {
  return (lo_mark){l->nest->assumptions.count, l->nest->in_range.count, l->required_count,
                   l->nest->early_load_count, l->nest->facts};
}

void lo_undo_assumptions(lo_lifter *l, lo_mark mark) {
  l->nest->assumptions.count = mark.assumptions;
  l->nest->in_range.count = mark.in_range;
  l->nest->early_load_count = mark.early_loads;
  l->nest->facts = mark.facts;
  while (l->required_count > mark.required)
    l->values[l->required[--l->required_count]].required = false;
}

static bool assume_of_parameters(lo_lifter *l, const lo_poly *bound) {
  lo_nest *nest = l->nest;
  if (!lo_poly_is_linear(bound))
    return false;
  bool useful = lo_poly_at(bound, 0) < USEFUL_CONSTANT;
  if (useful || lo_poly_is_constant(bound)) {
    lo_answer answer = lo_domain_decide((lo_domain){0}, nest->facts, bound);
    if (answer != LO_MAYBE)
      return answer == LO_YES;
  }
  int64_t gap = 0;
  for (int i = 0; i < nest->assumptions.count; i++)
    if (lo_poly_gap(bound, nest->assumptions.items[i], &gap) && gap >= 0)
      return true;
  if (nest->assumptions.count == MAX_ASSUMPTIONS)
    return false;
  *LO_APPEND(l->arena, nest->assumptions.items, nest->assumptions.count) = bound;
  if (useful && bound->terms[bound->count - 1].monomial < LO_SYMBOL_COUNT)
    nest->facts = lo_domain_with(l->arena, nest->facts, bound);
  return true;
}

/* Whether BOUND is on the same sum of counters as OTHER, and leaves it no more room. */
static bool is_tighter(const lo_lifter *l, const lo_poly *bound, const lo_poly *other) {
  const lo_poly *slack = lo_poly_sub(l->arena, other, bound);
  return slack && !lo_poly_loops(slack) &&
         lo_domain_decide((lo_domain){0}, l->nest->facts, slack) == LO_YES;
}

/* POLY with LOOP's counter at a bound that DOMAIN puts on it in terms of outer ones.  One that
   cancels those is the tightest, as in a[i + k] under the condition that i + k < n. */
static const lo_poly *at_bound(lo_lifter *l, const lo_poly *poly, lo_domain domain, int loop,
                               int sign) {
  const lo_poly *best = NULL, *best_bound = NULL;
  for (int i = 0; i < domain.count; i++) {
    const lo_poly *bound = domain.bounds[i];
    if (lo_poly_loops(bound) >> loop != 1 || lo_poly_at(bound, LO_COUNTER(loop)) != -sign)
      continue;
    const lo_poly *count = lo_poly_add(l->arena, lo_poly_scale(l->arena, bound, sign, 0),
                                       lo_poly_symbol(l->arena, LO_COUNTER(loop)));
    const lo_poly *there = lo_poly_substitute(l->arena, poly, LO_COUNTER(loop), count);
    if (!best ||
        (there &&
         __builtin_popcount(lo_poly_loops(there)) < __builtin_popcount(lo_poly_loops(best))) ||
        (there && is_tighter(l, bound, best_bound))) {
      best = there;
      best_bound = bound;
    }
  }
  return best;
}

const lo_poly *lo_extreme(lo_lifter *l, const lo_poly *poly, lo_domain domain, int sign) {
  for (int loop = l->nest->loop_count - 1; loop >= 0; loop--) {
    if (!lo_poly_is_linear(poly))
      return NULL;
    if (!(lo_poly_loops(poly) & LO_LOOP_BIT(loop)))
      continue;
    /* A stride is taken to have the sign of its leading term. */
    const lo_poly *stride = lo_poly_coefficient(l->arena, poly, LO_COUNTER(loop));
    int direction = stride->terms[stride->count - 1].coefficient > 0 ? 1 : -1;
    if (!assume_of_parameters(l, lo_poly_scale(l->arena, stride, direction, 0)))
      return NULL;
    poly = at_bound(l, poly, domain, loop, sign * direction);
  }
  return poly;
}

void lo_keep_extreme(lo_arena *arena, lo_poly_list *list, const lo_poly *poly, int sign) {
  int64_t gap = 0;
  for (int i = 0; i < list->count; i++)
    if (lo_poly_gap(poly, list->items[i], &gap)) {
      if (gap * sign > 0)
        list->items[i] = poly;
      return;
    }
  *LO_APPEND(arena, list->items, list->count) = poly;
}

static bool assume_linear(lo_lifter *l, const lo_poly *bound, lo_domain domain) {
  if (!lo_poly_is_linear(bound))
    return false;
  if (lo_poly_is_affine(bound) && lo_poly_at(bound, 0) < USEFUL_CONSTANT &&
      lo_domain_decide(l->nest->facts, domain, bound) == LO_YES)
    return true;
  return assume_of_parameters(l, lo_extreme(l, bound, domain, -1));
}

bool lo_assume(lo_lifter *l, const lo_poly *bound, lo_domain domain) {
  if (!lo_has_choices(bound))
    return assume_linear(l, bound, domain);
  lo_case_list cases = lo_find_cases(l, bound, domain);
  for (int i = 0; i < cases.count; i++)
    if (!assume_linear(l, cases.items[i].poly, cases.items[i].domain))
      return false;
  return cases.count > 0;
}

bool lo_keep_in_range(lo_lifter *l, const lo_poly *poly, lo_domain domain) {
  lo_case_list cases = lo_find_cases(l, poly, domain);
  for (int i = 0; i < cases.count; i++)
    *LO_APPEND(l->arena, l->nest->in_range.items, l->nest->in_range.count) = cases.items[i].poly;
  return cases.count > 0;
}

/* The run-time test keeps every polynomial well inside the index type, so of a type that wide only
   the sign is in question. */
static bool assume_in_range(lo_lifter *l, int value, lo_domain domain) {
  const lo_type *type = l->region->values[value].type;
  lo_form form = l->values[value].form;
  if (form.exact || type->kind == LO_TYPE_POINTER)
    return true;
  if (type->bits >= l->region->index_type->bits)
    return lo_keep_in_range(l, form.poly, domain) &&
           (type->is_signed || lo_assume(l, form.poly, domain));
  int64_t greatest = (int64_t)((UINT64_C(1) << (type->bits - type->is_signed)) - 1);
  int64_t least = type->is_signed ? -greatest - 1 : 0;
  return lo_assume(l, lo_poly_scale(l->arena, form.poly, 1, -least), domain) &&
         lo_assume(l, lo_poly_scale(l->arena, form.poly, -1, greatest), domain);
}

/* A widened integer keeps its form only if it had not wrapped, and so does one that is compared. */
static bool assume_no_wrap(lo_lifter *l, int value) {
  const lo_value *v = &l->region->values[value];
  if (lo_compares_operands(v) && lo_has_choices(l->values[value].form.poly))
    return assume_in_range(l, v->args[0], lo_domain_of(l, value)) &&
           assume_in_range(l, v->args[v->arg_count - 1], lo_domain_of(l, value));
  if (v->op != LO_OP_CONVERT || l->values[value].opaque)
    return true;
  const lo_value *narrow = &l->region->values[v->args[0]];
  if (narrow->type->bits >= v->type->bits)
    return true;
  int before = l->nest->assumptions.count, loop = lo_loop_of(l, value);
  if (!assume_in_range(l, v->args[0], lo_domain_of(l, value)))
    return false;
  if (loop >= 0 && l->nest->assumptions.count > before && narrow->type->wraps &&
      narrow->op != LO_OP_PHI)
    l->nest->loops[loop].wrap_assumed = true;
  return true;
}

static void add_early_load(lo_lifter *l, int value) {
  lo_nest *nest = l->nest;
  *LO_APPEND(l->arena, nest->early_loads, nest->early_load_count) =
      (lo_early_load){value, l->values[value].after, l->values[value].twin};
}

static void push(lo_lifter *l, int value, int *count) {
  lo_value_state *state = &l->values[value];
  if (!state->required && state->visit != l->visit) {
    state->visit = l->visit;
    l->stack[(*count)++] = value;
  }
}

static void push_operands(lo_lifter *l, int value, int *count) {
  const lo_value *v = &l->region->values[value];
  if (v->block < 0 && l->values[value].opaque)
    return;
  push(l, l->nest->leaders[value], count);
  if (l->nest->guards[value].condition >= 0)
    push(l, l->nest->guards[value].condition, count);
  for (int i = 0; i < v->arg_count; i++) {
    /* The value from a latch is required when the loop is left. */
    bool live = v->op != LO_OP_PHI ||
                (lo_is_header(l, v->block)
                     ? i == 0
                     : lo_edge_is_live(l, l->region->blocks[v->block].predecessors[i], v->block));
    /* A choice has what it needs of its condition, which may be data. */
    if (live && (v->op != LO_OP_SELECT || i > 0 || l->values[value].invariant))
      push(l, v->args[i], count);
  }
}

bool lo_require(lo_lifter *l, int value) {
  if (!l->settled)
    return true;
  lo_mark mark = lo_mark_assumptions(l);
  int count = 0;
  l->visit++;
  push(l, value, &count);
  for (int i = 0; i < count; i++) {
    if (!assume_no_wrap(l, l->stack[i])) {
      lo_undo_assumptions(l, mark);
      return false;
    }
    push_operands(l, l->stack[i], &count);
  }
  for (int i = 0; i < count; i++) {
    int v = l->stack[i];
    l->values[v].required = true;
    l->required[l->required_count++] = v;
    l->used |= l->nest->guards[v].condition >= 0 ? LO_WAY_FLAGS : 0;
    if (l->region->values[v].op == LO_OP_LOAD && l->nest->leaders[v] == v && !l->values[v].is_row)
      add_early_load(l, v);
  }
  return true;
}

bool lo_require_exact(lo_lifter *l, int value, lo_domain domain) {
  if (!l->settled)
    return true;
  lo_mark mark = lo_mark_assumptions(l);
  if (assume_in_range(l, value, domain) && lo_require(l, value))
    return true;
  lo_undo_assumptions(l, mark);
  return false;
}
