/* Plan each variant of a nest, price the nest as it is, and keep the best plan if it pays. */
#include "planner.h"

/* The cycles that a plan's run-time test is taken to cost. */
#define TEST_CYCLES 10.0

/* The cycles of the nest as the compiler would leave it.  Sets IMPROVABLE unless every innermost
   loop is a vector loop already. */
static double price_as_it_is(const lo_planner *p, bool *improvable) {
  const lo_nest *nest = p->nest;
  double total = 0;
  for (int loop = 0; loop < nest->loop_count; loop++) {
    lo_statement_set own = 0, inside = lo_statements_in(nest, loop);
    LO_EACH (s, inside)
      own |= nest->statements[s].loop == loop ? LO_STATEMENT_BIT(s) : 0;
    bool innermost = own == inside;
    lo_scope scope = {.statements = own,
                      .done = nest->loops[loop].around & ~(innermost ? LO_LOOP_BIT(loop) : 0)};
    double cost = !innermost;
    if (own) {
      lo_plan kernel = {
          .statements = own, .loop = innermost ? loop : -1, .graph = lo_active(p, p->graph, scope)};
      const lo_plan *priced = lo_make_kernel(p, scope, kernel, LO_PRICE_AS_IS);
      cost += priced->cost;
      *improvable |= innermost && (!priced->vector || priced->stalls);
    }
    LO_EACH (outer, scope.done)
      cost *= p->trips[outer];
    total += cost;
  }
  return total;
}

static bool needs_test(const lo_nest *nest) {
  for (int a = 0; a < nest->array_count; a++)
    for (int b = 0; b <= a; b++)
      if (nest->arrays[a].table || lo_nest_overlap(nest, a, b) == LO_OVERLAP_TESTED ||
          lo_nest_overlap(nest, a, b) == LO_OVERLAP_TYPED)
        return true;
  for (int loop = 0; loop < nest->loop_count; loop++)
    if (nest->loops[loop].wrap_assumed)
      return true;
  return false;
}

static lo_reason why_not(const lo_contest *c, const lo_planner *p, bool improvable) {
  double trips = 1;
  for (int loop = 0; loop < p->nest->loop_count; loop++)
    trips = p->trips[loop] > trips ? p->trips[loop] : trips;
  if (!c->best.plan)
    return c->exhausted ? LO_REASON_QUOTA : LO_REASON_TOO_LARGE;
  if (!improvable)
    return LO_REASON_IN_GOOD_ORDER;
  if (trips < 2 * lo_vector_lanes(p->nest, lo_statements_in(p->nest, 0)))
    return LO_REASON_FEW_ITERATIONS;
  return c->blocked ? LO_REASON_DEPENDENCE_ORDER : LO_REASON_UNPROFITABLE;
}

lo_choice lo_choose_plan(const lo_nest *nest, lo_policy policy) {
  if (!lo_statements_in(nest, 0))
    return (lo_choice){.reason = LO_REASON_UNPROFITABLE};
  lo_planner p;
  lo_start_planner(&p, nest, policy);
  bool improvable = false;
  double as_it_is = price_as_it_is(&p, &improvable);
  if (!improvable && nest->loop_count == 1)
    return (lo_choice){.reason = LO_REASON_IN_GOOD_ORDER};

  lo_contest c = lo_plan_rewrites(&p, improvable);
  if (c.flaw)
    return (lo_choice){.reason = LO_REASON_PLAN_REJECTED, .flaw = c.flaw};
  if (c.best.plan) {
    c.best.source = nest;
    c.best.gain = as_it_is / (c.best.plan->cost + TEST_CYCLES);
    /* A plan that reorders nothing passes on to the vectorizer what was proved or tested. */
    if (needs_test(nest) || (!c.best.applied && c.best.gain >= LO_LEAST_GAIN))
      c.best.applied |= LO_TRANSFORM_BIT(VERSION);
    if (c.best.applied && !(c.best.applied & ~policy.transforms) &&
        (policy.ignore_cost || c.best.gain >= LO_LEAST_GAIN))
      return c.best;
  }
  return (lo_choice){.reason = why_not(&c, &p, improvable), .gain = c.best.gain};
}
