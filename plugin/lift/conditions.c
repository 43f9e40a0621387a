/* Conditions as affine bounds.

   A comparison of two forms is one bound.  The range check (unsigned)x < n is two, and a comparison
   with a minimum or a maximum may be several.  A condition that does not change in the nest becomes
   a flag: a parameter that is 0 or 1, with the bound that it is 1.  One that only asks whether an
   inner loop with invariant bounds runs at all is assumed to say yes. */
#include "lifter.h"

/* Each flag that is not nested in another condition may double the new code. */
enum { MAX_FLAGS = 8, MAX_OUTERMOST_FLAGS = 3 };

/* Whether COMPARISON is true everywhere or nowhere in DOMAIN.  An equality that can fail on one
   side only becomes an inequality. */
static lo_answer decide(lo_lifter *l, lo_comparison *c, lo_domain facts, lo_domain domain) {
  if (c->op != LO_OP_GE) {
    const lo_poly *negated = lo_poly_scale(l->arena, c->difference, -1, 0);
    const lo_poly *positive = lo_domain_decide(facts, domain, c->difference) == LO_YES
                                  ? c->difference
                              : lo_domain_decide(facts, domain, negated) == LO_YES ? negated
                                                                                   : NULL;
    if (!positive)
      return LO_MAYBE;
    bool equal = c->op == LO_OP_EQ;
    *c = (lo_comparison){lo_poly_scale(l->arena, positive, equal ? -1 : 1, equal ? 0 : -1),
                         LO_OP_GE};
  }
  return lo_domain_decide(facts, domain, c->difference);
}

/* Testing that an unsigned difference is not negative would fail in ordinary use, as in the range
   check (unsigned)(i - lo) < n. */
static bool wraps_on_purpose(const lo_lifter *l, int value, lo_domain domain) {
  lo_form form = l->values[value].form;
  if (form.exact || l->region->values[value].type->is_signed || form.base >= 0)
    return false;
  bool subtracts = false;
  for (int i = 0; i < form.poly->count; i++)
    subtracts |= form.poly->terms[i].coefficient < 0;
  lo_domain facts = lo_domain_meet(l->arena, l->nest->facts, l->wishes);
  return subtracts && lo_domain_decide(facts, domain, form.poly) != LO_YES;
}

static bool leads_into_loop(const lo_lifter *l, int block) {
  const lo_region_block *blocks = l->region->blocks;
  while (blocks[block].loop >= 0 && blocks[block].condition < 0 &&
         blocks[block].predecessor_count == 1 && blocks[block].successors[0] > block)
    block = blocks[block].successors[0];
  return lo_is_header(l, block);
}

/* GCC asks whether a loop up to n / 2 runs as n > 1, which its bounds say nothing of.  Such a test
   is taken to go the way of the loop; a test of a flag is not. */
static lo_answer side_of_loop(const lo_lifter *l, int value, lo_comparison c) {
  const lo_region_block *block = &l->region->blocks[l->region->values[value].block];
  if (block->condition != value || c.op != LO_OP_GE ||
      leads_into_loop(l, block->successors[0]) == leads_into_loop(l, block->successors[1]))
    return LO_MAYBE;
  int64_t constant = lo_poly_at(c.difference, 0);
  if (leads_into_loop(l, block->successors[0]))
    return constant < -1 ? LO_YES : LO_MAYBE;
  return constant > 0 ? LO_NO : LO_MAYBE;
}

static lo_comparison constant_comparison(lo_lifter *l, bool truth) {
  return (lo_comparison){lo_poly_constant(l->arena, truth ? 0 : -1), LO_OP_GE};
}

/* Note what it means for early loads that VALUE is taken for affine, and perhaps DECIDED. */
static void mind_staleness(lo_lifter *l, int value, bool decided) {
  int block = l->region->values[value].block;
  lo_loop_set around = l->nest->loops[lo_loop_of(l, value)].around;
  l->stale_guard |= decided && (l->values[value].stale || (l->untested & around));
  /* Within a branch, what is known of this comparison may come from the condition of that. */
  l->stale_test |= l->values[value].stale;
  l->stale_guard |= l->stale_test && !l->blocks[block].always;
}

static bool require_operands(lo_lifter *l, int value) {
  const int *args = l->region->values[value].args;
  lo_domain domain = lo_domain_of(l, value);
  return lo_require_exact(l, args[0], domain) && lo_require_exact(l, args[1], domain);
}

static void find_affine_comparison(lo_lifter *l, int value, lo_comparison c) {
  lo_domain domain = lo_domain_of(l, value);
  lo_answer answer = decide(l, &c, l->nest->facts, domain);
  lo_comparison wished = c;
  const lo_poly *assumption = NULL;
  if (answer == LO_MAYBE && !lo_poly_loops(c.difference)) {
    answer = decide(l, &wished, lo_domain_meet(l->arena, l->nest->facts, l->wishes), domain);
    answer = answer == LO_MAYBE ? side_of_loop(l, value, wished) : answer;
    /* One inequality can show that two values differ, but not that they are equal. */
    if (answer == LO_MAYBE || (c.op != LO_OP_GE && (answer == LO_YES) == (c.op == LO_OP_EQ)))
      return;
    assumption =
        answer == LO_YES ? wished.difference : lo_poly_scale(l->arena, wished.difference, -1, -1);
  }
  lo_mark mark = lo_mark_assumptions(l);
  if ((assumption && !lo_assume(l, assumption, (lo_domain){0})) || !require_operands(l, value)) {
    lo_undo_assumptions(l, mark);
    return;
  }
  mind_staleness(l, value, answer != LO_MAYBE);
  l->values[value].comparison = answer == LO_MAYBE ? c : constant_comparison(l, answer == LO_YES);
}

static void set_conjunction(lo_lifter *l, int value, lo_conjunction all) {
  lo_domain open = {0};
  bool fails = false;
  for (int i = 0; i < all.bounds.count; i++) {
    const lo_poly *bound = all.bounds.bounds[i];
    lo_answer answer = lo_domain_decide(l->nest->facts, lo_domain_of(l, value), bound);
    fails |= answer == LO_NO;
    open = answer == LO_MAYBE ? lo_domain_with(l->arena, open, bound) : open;
  }
  mind_staleness(l, value, true);
  l->used |= LO_WAY_CONJUNCTIONS;
  if (fails || !open.count)
    l->values[value].comparison = constant_comparison(l, fails == all.negated);
  else
    l->values[value].conjunction = (lo_conjunction){open, all.negated};
}

static void find_comparison_by_cases(lo_lifter *l, int value, lo_comparison c) {
  lo_mark mark = lo_mark_assumptions(l);
  if (!require_operands(l, value)) {
    lo_undo_assumptions(l, mark);
    return;
  }
  for (int negated = 0; c.op == LO_OP_GE && negated < 2; negated++) {
    const lo_poly *bound = negated ? lo_poly_scale(l->arena, c.difference, -1, -1) : c.difference;
    lo_domain bounds = lo_as_conjunction(l, bound, lo_domain_of(l, value));
    if (bounds.count) {
      set_conjunction(l, value, (lo_conjunction){bounds, negated});
      return;
    }
  }
  mind_staleness(l, value, false);
  l->values[value].by_cases = c;
}

/* Whether the unsigned VALUE is meant to be huge where its form is negative. */
static bool is_range_checked(const lo_lifter *l, int value, lo_domain domain) {
  const lo_value *v = &l->region->values[value];
  lo_form form = l->values[value].form;
  if (v->type->kind != LO_TYPE_INTEGER || v->type->is_signed || form.exact ||
      !lo_poly_is_affine(form.poly) || !lo_poly_loops(form.poly))
    return false;
  bool was_signed = v->op == LO_OP_CONVERT && l->region->values[v->args[0]].type->is_signed;
  return wraps_on_purpose(l, value, domain) ||
         (was_signed && lo_domain_decide(l->nest->facts, domain, form.poly) != LO_YES);
}

/* As long as both forms fit the signed type, a negative one is above any limit. */
static bool assume_signed(lo_lifter *l, int checked, int limit, lo_domain domain) {
  const lo_poly *poly = l->values[checked].form.poly, *most = l->values[limit].form.poly;
  int bits = l->region->values[checked].type->bits;
  if (!l->settled)
    return true;
  if (!lo_require(l, checked) || !lo_require_exact(l, limit, domain))
    return false;
  if (bits >= l->region->index_type->bits)
    return lo_keep_in_range(l, poly, domain) && lo_keep_in_range(l, most, domain);
  int64_t greatest = (INT64_C(1) << (bits - 1)) - 1;
  return lo_assume(l, lo_poly_scale(l->arena, poly, 1, greatest + 1), domain) &&
         lo_assume(l, lo_poly_scale(l->arena, poly, -1, greatest), domain) &&
         lo_assume(l, lo_poly_scale(l->arena, most, -1, greatest), domain);
}

/* Whether VALUE is a range check, and has been dealt with.  C is what it would be if nothing
   wrapped, and rises with operand RISING. */
static bool find_range_check(lo_lifter *l, int value, lo_comparison c, int rising) {
  const int *args = l->region->values[value].args;
  lo_domain domain = lo_domain_of(l, value);
  if (c.op != LO_OP_GE || !lo_poly_is_affine(c.difference))
    return false;
  for (int side = 0; side < 2; side++) {
    int checked = args[side], limit = args[1 - side];
    if (!is_range_checked(l, checked, domain) || lo_poly_loops(l->values[limit].form.poly))
      continue;
    if (!(l->ways & LO_WAY_CONJUNCTIONS))
      return true;
    const lo_poly *below =
        side == rising ? lo_poly_scale(l->arena, c.difference, -1, -1) : c.difference;
    lo_mark mark = lo_mark_assumptions(l);
    if (!below || !assume_signed(l, checked, limit, domain)) {
      lo_undo_assumptions(l, mark);
      return false;
    }
    lo_domain bounds = lo_domain_with(l->arena, (lo_domain){0}, l->values[checked].form.poly);
    set_conjunction(l, value,
                    (lo_conjunction){lo_domain_with(l->arena, bounds, below), side == rising});
    return true;
  }
  return false;
}

void lo_find_comparison(lo_lifter *l, int value) {
  const lo_value *v = &l->region->values[value];
  int loop = lo_loop_of(l, value);
  if (v->op < LO_OP_LT || v->op > LO_OP_NE || loop < 0 || v->type != l->region->boolean_type ||
      l->region->blocks[l->region->loops[loop].exit].condition == value)
    return;
  lo_form a = l->values[v->args[0]].form, b = l->values[v->args[1]].form;
  lo_domain domain = lo_domain_of(l, value);
  bool rising = v->op != LO_OP_LT && v->op != LO_OP_LE;
  lo_comparison c = {lo_poly_scale(l->arena, lo_difference(l, a, b), rising ? 1 : -1,
                                   -(v->op == LO_OP_LT || v->op == LO_OP_GT)),
                     v->op == LO_OP_EQ || v->op == LO_OP_NE ? v->op : LO_OP_GE};
  if (!lo_is_linear_by_cases(c.difference) || find_range_check(l, value, c, rising ? 0 : 1) ||
      wraps_on_purpose(l, v->args[0], domain) || wraps_on_purpose(l, v->args[1], domain))
    return;
  if (lo_has_choices(c.difference))
    find_comparison_by_cases(l, value, c);
  else if (lo_poly_is_affine(c.difference))
    find_affine_comparison(l, value, c);
}

/* The bound that holds where the invariant VALUE is true, or NULL. */
static const lo_poly *flag_bound(lo_lifter *l, int value) {
  if (!l->values[value].invariant || l->region->values[value].type != l->region->boolean_type ||
      !lo_require(l, value))
    return NULL;
  const lo_poly *flag = lo_parameter_poly(l, (lo_parameter){.value = l->nest->leaders[value]});
  return lo_poly_scale(l->arena, flag, 1, -1);
}

bool lo_could_be_flag(lo_lifter *l, int value) {
  const lo_value_state *state = &l->values[value];
  return state->invariant && !state->stale && !lo_is_test(l, value) && lo_may_use_flags(l);
}

void lo_try_flag(lo_lifter *l, int value, int block) {
  bool outermost = lo_paths_all(&l->blocks[block].paths);
  if (!lo_could_be_flag(l, value) || l->flag_count == MAX_FLAGS ||
      (outermost && l->outermost_flag_count == MAX_OUTERMOST_FLAGS))
    return;
  l->values[value].comparison = (lo_comparison){flag_bound(l, value), LO_OP_GE};
  l->flag_count++;
  l->outermost_flag_count += outermost;
  l->used |= LO_WAY_FLAGS;
}

/* Whether BOUND is F - 1 or -F for a flag F, and so is 0 where it holds and -1 elsewhere. */
static bool is_flag_bound(const lo_lifter *l, const lo_poly *bound) {
  lo_term last = bound->count ? bound->terms[bound->count - 1] : (lo_term){0};
  if (last.monomial < LO_FIRST_PARAMETER || last.monomial >= LO_FIRST_SCRATCH)
    return false;
  const lo_parameter *p = &l->nest->parameters[last.monomial - LO_FIRST_PARAMETER];
  return p->kind == LO_PARAMETER_VALUE &&
         l->region->values[p->value].type == l->region->boolean_type;
}

/* It is enough that one of the flags on the way fails, as where a switch has a barred default. */
bool lo_assume_not_taken(lo_lifter *l, int block, lo_guard guard) {
  lo_mark mark = lo_mark_assumptions(l);
  const lo_poly *sum = flag_bound(l, guard.condition);
  sum = guard.truth ? sum : lo_poly_scale(l->arena, sum, -1, -1);
  lo_domain domain = l->blocks[block].domain;
  for (int i = 0; i < domain.count; i++)
    if (is_flag_bound(l, domain.bounds[i]))
      sum = lo_poly_add(l->arena, sum, domain.bounds[i]);
  if (!lo_assume(l, lo_poly_scale(l->arena, sum, -1, -1), (lo_domain){0})) {
    lo_undo_assumptions(l, mark);
    return false;
  }
  l->stale_guard |= l->values[guard.condition].stale;
  l->nest->applied |= LO_TRANSFORM_BIT(UNSWITCH);
  return true;
}
