/* The polynomial form of each integer and pointer.  Sums, differences, products and truncations
   keep a form true modulo 2^bits whatever overflows; only widening needs more (assume.c).  A value
   that has no form but does not change in the nest becomes a parameter.  One that does change may
   still be a choice between forms (choices.c). */
#include "lifter.h"

static const lo_form NO_FORM = {.base = -1};

const lo_poly *lo_parameter_poly(lo_lifter *l, lo_parameter p) {
  lo_nest *nest = l->nest;
  int at = 0;
  for (; at < nest->parameter_count; at++) {
    const lo_parameter *q = &nest->parameters[at];
    if (q->kind == p.kind &&
        (p.kind == LO_PARAMETER_QUOTIENT
             ? lo_poly_equal(q->dividend, p.dividend) && lo_poly_equal(q->divisor, p.divisor)
             : q->value == p.value && q->other == p.other))
      break;
  }
  if (LO_FIRST_PARAMETER + at == LO_FIRST_SCRATCH)
    return NULL;
  const lo_poly *poly = lo_poly_symbol(l->arena, LO_FIRST_PARAMETER + at);
  if (at == nest->parameter_count)
    *LO_APPEND(l->arena, nest->parameters, nest->parameter_count) = p;
  return poly;
}

const lo_poly *lo_difference(lo_lifter *l, lo_form a, lo_form b) {
  const lo_poly *difference = lo_poly_sub(l->arena, a.poly, b.poly);
  if (!difference || a.base == b.base)
    return difference;
  if (lo_is_in_row(l, a) || lo_is_in_row(l, b))
    return NULL;
  bool swap = a.base < b.base;
  const lo_poly *apart = lo_parameter_poly(l, (lo_parameter){.kind = LO_PARAMETER_DIFFERENCE,
                                                             .value = swap ? b.base : a.base,
                                                             .other = swap ? a.base : b.base});
  return (swap ? lo_poly_sub : lo_poly_add)(l->arena, difference, apart);
}

static bool has_forms(const lo_lifter *l, const lo_type *type) {
  return (type->kind == LO_TYPE_INTEGER || type->kind == LO_TYPE_POINTER) &&
         type->bits <= l->region->index_type->bits;
}

/* An unsigned parameter as wide as the index type is read as signed. */
static lo_form form_as_parameter(lo_lifter *l, int value) {
  const lo_type *type = l->region->values[value].type;
  if (type->kind == LO_TYPE_POINTER)
    return (lo_form){lo_poly_constant(l->arena, 0), value, true};
  if (l->units && l->units[value])
    return (lo_form){lo_poly_constant(l->arena, 1), -1, true};
  const lo_poly *poly = lo_parameter_poly(l, (lo_parameter){.value = value});
  bool narrow = type->bits < l->region->index_type->bits;
  if (narrow && !type->is_signed) {
    l->known = lo_domain_with(l->arena, l->known, poly);
    l->nest->facts = lo_domain_with(l->arena, l->nest->facts, poly);
  }
  return (lo_form){poly, -1, narrow || type->is_signed};
}

static lo_form converted(const lo_type *to, const lo_type *from, lo_form form) {
  if (to->kind != from->kind)
    return NO_FORM;
  if (to->bits > from->bits)
    form.exact = to->is_signed || !from->is_signed;
  else
    form.exact &= to->bits == from->bits && to->is_signed == from->is_signed;
  return form;
}

static lo_form arithmetic_form(lo_lifter *l, const lo_value *v) {
  lo_arena *arena = l->arena;
  lo_form a = v->arg_count > 0 ? l->values[v->args[0]].form : NO_FORM;
  lo_form b = v->arg_count > 1 ? l->values[v->args[1]].form : a;
  bool exact = a.exact && b.exact && !v->type->wraps;
  switch (v->op) {
  case LO_OP_CONSTANT:
    if (v->type->kind == LO_TYPE_POINTER)
      return NO_FORM;
    return (lo_form){lo_poly_constant(arena, v->constant), -1,
                     v->type->is_signed || v->constant >= 0};
  case LO_OP_CONVERT:
    return converted(v->type, l->region->values[v->args[0]].type, a);
  case LO_OP_ADD:
    return (lo_form){lo_poly_add(arena, a.poly, b.poly), a.base, exact};
  case LO_OP_SUB:
    return a.base == b.base ? (lo_form){lo_poly_sub(arena, a.poly, b.poly), -1, exact} : NO_FORM;
  case LO_OP_MUL:
    return (lo_form){lo_poly_mul(arena, a.poly, b.poly), -1, exact};
  case LO_OP_NEGATE:
    return (lo_form){lo_poly_scale(arena, a.poly, -1, 0), -1, exact};
  case LO_OP_NOT:
    return (lo_form){lo_poly_scale(arena, a.poly, -1, -1), -1, a.exact && v->type->is_signed};
  case LO_OP_SHIFT_LEFT: {
    const lo_value *count = &l->region->values[v->args[1]];
    if (count->op != LO_OP_CONSTANT || count->constant < 0 || count->constant >= v->type->bits - 1)
      return NO_FORM;
    return (lo_form){lo_poly_scale(arena, a.poly, INT64_C(1) << count->constant, 0), -1, false};
  }
  default:
    return NO_FORM;
  }
}

/* What is compared must not have wrapped, which lo_require sees to. */
static lo_form chosen_form(lo_lifter *l, const lo_value *v) {
  if (v->op == LO_OP_SELECT) {
    lo_form yes = l->values[v->args[1]].form, no = l->values[v->args[2]].form;
    if (yes.base != no.base || l->region->values[v->args[0]].type != l->region->boolean_type)
      return NO_FORM;
    const lo_poly *poly = lo_choose_by_value(l, v->args[0], yes.poly, no.poly);
    return poly ? (lo_form){poly, yes.base, yes.exact && no.exact} : NO_FORM;
  }
  if (v->type->kind != LO_TYPE_INTEGER)
    return NO_FORM;
  const lo_poly *a = l->values[v->args[0]].form.poly;
  if (v->meaning == LO_MEANS_ABSOLUTE)
    return (lo_form){lo_choose_by_sign(l, a, a, lo_poly_scale(l->arena, a, -1, 0)), -1,
                     !v->type->wraps};
  const lo_poly *b = l->values[v->args[1]].form.poly;
  const lo_poly *test =
      lo_poly_scale(l->arena, lo_poly_sub(l->arena, a, b), v->op == LO_OP_MAX ? 1 : -1, 0);
  return (lo_form){lo_choose_by_sign(l, test, a, b), -1, true};
}

/* Outside the nest an operation is seen through only where that adds nothing to test. */
static bool worth_seeing_through(const lo_lifter *l, const lo_value *v, lo_form form) {
  if (v->op == LO_OP_CONVERT) {
    const lo_type *from = l->region->values[v->args[0]].type;
    return from->bits == v->type->bits ||
           (from->bits < v->type->bits && l->values[v->args[0]].form.exact);
  }
  return form.exact || v->type->bits == l->region->index_type->bits || form.poly->count == 0 ||
         form.poly->terms[form.poly->count - 1].monomial < LO_SYMBOL_COUNT;
}

lo_form lo_form_along(lo_lifter *l, int value, int from, int to) {
  lo_form form = l->values[value].form;
  int left = lo_loop_left(l, from, to);
  if (left >= 0 && lo_is_in_row(l, form) && lo_loop_of(l, form.base) == left)
    return NO_FORM;
  if (left < 0 || !form.poly)
    return form;
  /* A scratch symbol of the loop that is left means nothing outside it. */
  if (lo_hidden_loops(l, form.poly) & LO_LOOP_BIT(left))
    return NO_FORM;
  for (int s = 0; s < l->scratch_count; s++)
    if (lo_loop_of(l, l->scratch[s]) == left &&
        lo_poly_mentions(form.poly, LO_FIRST_SCRATCH + s, LO_FIRST_SCRATCH + s))
      return NO_FORM;
  form.poly = lo_poly_substitute(l->arena, form.poly, LO_COUNTER(left), l->nest->loops[left].upper);
  return form;
}

/* Whether LOAD, made after the values before END, may not give what its form says: a store may have
   changed its place, or it is only guessed to equal its twin. */
static bool is_unsure(const lo_lifter *l, int load, int end) {
  const lo_value *values = l->region->values;
  for (int v = 0; v < end; v++)
    if (values[v].op == LO_OP_STORE &&
        l->region->alias(l->region, &values[v], &values[load]) == LO_ALIAS_MAYBE)
      return true;
  return l->values[load].twin >= 0;
}

/* What a loop leaves depends on all its iterations: on its count and its steps, and on loads that
   the stores of the iteration before precede.  So does whether a branch in it jumps out. */
void lo_find_loop_staleness(lo_lifter *l, int loop) {
  const lo_region *region = l->region;
  int header = region->loops[loop].header, latch = region->loops[loop].latch;
  int end = region->blocks[latch].end;
  bool stale = false;
  for (int v = region->blocks[header].first; v < end && !stale; v++)
    stale = l->values[v].stale ||
            (region->values[v].op == LO_OP_LOAD && l->values[v].invariant && is_unsure(l, v, end));
  l->loops[loop].stale = stale;
  for (int b = header; stale && b < latch; b++)
    if (b != region->loops[loop].exit && !l->blocks[b].always)
      l->stale_guard |=
          region->blocks[b].successors[0] > latch || region->blocks[b].successors[1] > latch;
}

/* If the edge from FROM to TO ends one arm of a branch on an invariant, with at most one block in
   that arm: the block that branches, and in GUARD when the arm runs.  Otherwise -1. */
static int invariant_branch(lo_lifter *l, int from, int to, lo_guard *guard) {
  const lo_region_block *blocks = l->region->blocks;
  if (blocks[from].condition < 0 && blocks[from].predecessor_count == 1) {
    to = from;
    from = blocks[to].predecessors[0];
  }
  int condition = blocks[from].condition;
  if (blocks[from].loop != blocks[to].loop || !l->blocks[from].branches ||
      l->region->loops[blocks[from].loop].exit == from || !l->values[condition].invariant ||
      l->values[condition].stale || !lo_may_use_flags(l))
    return -1;
  *guard = (lo_guard){condition, blocks[from].successors[0] == to};
  return from;
}

/* Whether an invariant branch chooses between PHI's two operands, which are invariant too. */
static bool is_chosen_invariant(lo_lifter *l, int phi) {
  const lo_value *v = &l->region->values[phi];
  const int *from = l->region->blocks[v->block].predecessors;
  if (v->arg_count != 2 || !has_forms(l, v->type) || !l->values[v->args[0]].invariant ||
      !l->values[v->args[1]].invariant)
    return false;
  lo_guard first, second;
  int branch = invariant_branch(l, from[0], v->block, &first);
  if (branch < 0 || branch != invariant_branch(l, from[1], v->block, &second))
    return false;
  l->nest->guards[phi] = first;
  return true;
}

/* The polynomial of PHI, as a choice between those of its operands; or NULL. */
static const lo_poly *chosen_by_paths(lo_lifter *l, int phi) {
  const lo_value *v = &l->region->values[phi];
  const lo_region_block *block = &l->region->blocks[v->block];
  int rows = 1 << l->loops[block->loop].atom_count;
  const lo_poly *table[1 << LO_MAX_CONDITIONS] = {0};
  for (int i = 0; i < v->arg_count; i++) {
    if (!lo_edge_is_live(l, block->predecessors[i], v->block))
      continue;
    lo_form form = lo_form_along(l, v->args[i], block->predecessors[i], v->block);
    if (!lo_is_linear_by_cases(form.poly) || form.base != l->values[phi].form.base)
      return NULL;
    lo_paths paths = lo_edge_paths(l, block->predecessors[i], v->block);
    for (int row = 0; row < rows; row++)
      table[row] = paths.words[row / 64] >> row % 64 & 1 ? form.poly : table[row];
  }
  return lo_choose_by_paths(l, block->loop, table);
}

static void merge(lo_lifter *l, int value) {
  const lo_value *v = &l->region->values[value];
  lo_value_state *state = &l->values[value];
  int only = -1;
  bool first = true;
  for (int i = 0; i < v->arg_count; i++) {
    int from = l->region->blocks[v->block].predecessors[i];
    if (!lo_edge_is_live(l, from, v->block))
      continue;
    lo_form form = lo_form_along(l, v->args[i], from, v->block);
    if (first)
      state->form = form;
    else if (form.base != state->form.base)
      state->form = NO_FORM;
    else if (!lo_poly_equal(form.poly, state->form.poly))
      state->form.poly = NULL;
    state->form.exact &= form.exact;
    int left = lo_loop_left(l, from, v->block);
    state->stale |= l->values[v->args[i]].stale ||
                    (left >= 0 && lo_loop_of(l, v->args[i]) == left && l->loops[left].stale);
    int same = l->nest->leaders[v->args[i]];
    only = first || only == same ? same : -1;
    first = false;
  }
  if (only >= 0 && l->values[only].invariant) {
    state->invariant = true;
    l->nest->leaders[value] = only;
  } else if (state->form.poly || v->arg_count < 2 || !has_forms(l, v->type)) {
    return;
  } else if (is_chosen_invariant(l, value)) {
    state->invariant = state->opaque = true;
    state->form = form_as_parameter(l, value);
  } else {
    state->form.poly = chosen_by_paths(l, value);
  }
}

/* An earlier invariant that is sure to equal VALUE, whose operands are invariant, or -1. */
static int equal_invariant(const lo_lifter *l, int value) {
  const lo_value *v = &l->region->values[value];
  for (int other = 0; other < value; other++) {
    const lo_value *w = &l->region->values[other];
    if (w->op != v->op || w->code != v->code || w->type != v->type || w->block < 0 ||
        w->arg_count != v->arg_count || !l->values[other].invariant)
      continue;
    /* A load that is made under a condition has no value elsewhere. */
    if (l->nest->guards[l->nest->leaders[other]].condition >= 0 && w->block != v->block)
      continue;
    bool same = v->op != LO_OP_CALL && v->op != LO_OP_SQRT &&
                (v->op == LO_OP_LOAD || v->handle == w->handle);
    for (int i = 0; i < v->arg_count; i++)
      same &= l->nest->leaders[v->args[i]] == l->nest->leaders[w->args[i]];
    if (v->op == LO_OP_LOAD) {
      lo_form a = l->values[v->args[0]].form, b = l->values[w->args[0]].form;
      same |= a.base == b.base && lo_poly_equal(a.poly, b.poly);
    }
    if (same)
      return l->nest->leaders[other];
  }
  return -1;
}

/* Whether BLOCK runs in every iteration if an invariant condition holds, which GUARD gets. */
static bool runs_under_flag(lo_lifter *l, int block, lo_guard *guard) {
  const lo_region_block *arm = &l->region->blocks[block];
  return arm->predecessor_count == 1 && l->blocks[arm->predecessors[0]].always &&
         l->region->blocks[arm->predecessors[0]].condition >= 0 &&
         invariant_branch(l, arm->predecessors[0], block, guard) >= 0;
}

/* Whether V compares reals from outside the nest, and raises nothing for a quiet NaN. */
static bool is_quiet_comparison(const lo_lifter *l, const lo_value *v) {
  return v->op >= LO_OP_LT && v->op <= LO_OP_NE &&
         l->region->values[v->args[0]].type->kind == LO_TYPE_REAL &&
         l->region->values[v->args[0]].block < 0 && l->region->values[v->args[1]].block < 0 &&
         (!v->may_trap || v->op == LO_OP_EQ || v->op == LO_OP_NE);
}

/* An operation can be made ahead of the nest if the first iteration is sure to make it, on the same
   operands.  A stale value is not sure until the whole run-time test has passed. */
static void find_invariance(lo_lifter *l, int value) {
  const lo_value *v = &l->region->values[value];
  lo_value_state *state = &l->values[value];
  bool invariant = v->op != LO_OP_STORE && v->op != LO_OP_CALL && !state->varies &&
                   v->type->kind != LO_TYPE_REAL && v->type->kind != LO_TYPE_OTHER;
  for (int i = 0; i < v->arg_count; i++) {
    invariant &=
        l->values[v->args[i]].invariant && l->region->values[v->args[i]].type->kind != LO_TYPE_REAL;
    state->stale |= l->values[v->args[i]].stale;
  }
  state->invariant = is_quiet_comparison(l, v) && lo_may_use_flags(l);
  if (!invariant)
    return;
  int equal = equal_invariant(l, value);
  if (equal >= 0) {
    state->invariant = true;
    state->stale |= l->values[equal].stale || (v->op == LO_OP_LOAD && is_unsure(l, value, value));
    l->nest->leaders[value] = equal;
    if (state->twin >= 0 && l->values[equal].twin < 0) {
      l->values[equal].twin = state->twin;
      l->changed = true;
    }
    return;
  }
  bool always = l->blocks[v->block].always;
  lo_guard guard = {.condition = -1};
  if (v->op == LO_OP_LOAD) {
    state->invariant = !state->stale && !l->stale_guard &&
                       lo_poly_is_linear(l->values[v->args[0]].form.poly) &&
                       (always || (state->twin < 0 && runs_under_flag(l, v->block, &guard)));
    state->stale |= state->invariant && is_unsure(l, value, value);
    state->after = l->nest->assumptions.count;
    l->nest->guards[value] = guard;
  } else {
    /* A division could be made before the assumptions that make it sure have been tested. */
    bool made_wrapping = v->op == LO_OP_ADD || v->op == LO_OP_SUB || v->op == LO_OP_MUL;
    state->invariant = !v->may_trap || (v->op != LO_OP_DIVIDE && v->op != LO_OP_SQRT && always) ||
                       (made_wrapping && runs_under_flag(l, v->block, &guard));
  }
}

void lo_find_form(lo_lifter *l, int value) {
  const lo_value *v = &l->region->values[value];
  lo_value_state *state = &l->values[value];
  if (v->op == LO_OP_PHI) {
    if (!lo_is_header(l, v->block))
      merge(l, value);
    return;
  }
  if (v->block < 0)
    state->invariant = true;
  else
    find_invariance(l, value);
  state->form = NO_FORM;
  if (v->op == LO_OP_STORE || !has_forms(l, v->type))
    return;
  bool chooses = !state->invariant && (v->op == LO_OP_SELECT || lo_compares_operands(v));
  state->form = chooses ? chosen_form(l, v) : arithmetic_form(l, v);
  bool kept = state->form.poly && (v->block >= 0 || worth_seeing_through(l, v, state->form));
  state->is_row = !state->invariant && lo_loads_row(l, value);
  if (state->is_row)
    state->form = form_as_parameter(l, value);
  if (kept || !state->invariant)
    return;
  int same = l->nest->leaders[value], twin = l->values[same].twin;
  state->opaque = true;
  state->form = twin >= 0 ? l->values[twin].form : form_as_parameter(l, same);
}
