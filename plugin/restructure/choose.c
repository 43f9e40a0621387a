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

typedef struct frame {
  const lo_plan *plan;
  lo_loop_set done;
  lo_storage blocks;
} frame;

/* A variable whose users a sequence separates keeps a block's worth of values.  NULL if they would
   not fit the stack. */
static lo_storage *assign_storage(const lo_planner *p, const lo_plan *plan) {
  const lo_nest *nest = p->nest;
  lo_storage *storage = LO_NEW(p->arena, lo_storage, nest->array_count);
  frame *frames = NULL;
  int count = 0;
  *LO_APPEND(p->arena, frames, count) = (frame){.plan = plan};
  for (int i = 0; i < count; i++) {
    frame f = frames[i];
    const lo_plan *node = f.plan;
    f.done |= node->kind == LO_PLAN_LOOP ? LO_LOOP_BIT(node->loop) : 0;
    if (node->kind == LO_PLAN_BLOCKS)
      f.blocks.sizes[node->loop] = node->size;
    for (int c = 0; c < node->child_count; c++) {
      f.plan = node->children[c];
      *LO_APPEND(p->arena, frames, count) = f;
      for (int a = 0; a < nest->array_count; a++)
        if ((p->users[a] & f.plan->statements) &&
            (p->users[a] & node->statements & ~f.plan->statements))
          LO_EACH (loop, nest->arrays[a].private_in & ~f.done)
            storage[a].sizes[loop] = f.blocks.sizes[loop];
    }
  }
  int64_t total = 0;
  for (int a = 0; a < nest->array_count; a++) {
    int64_t cells = 1;
    LO_EACH (loop, nest->arrays[a].private_in)
      cells *= storage[a].sizes[loop] ? storage[a].sizes[loop] : 1;
    total += cells > 1 ? cells * nest->arrays[a].type->size : 0;
  }
  return total <= LO_MAX_STACK_BYTES ? storage : NULL;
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

typedef struct contest {
  lo_policy policy;
  lo_choice best;
  bool blocked, exhausted;
} contest;

static void enter(contest *c, lo_planner *p, unsigned applied) {
  const lo_plan *plan = lo_plan_scope(p, (lo_scope){.statements = lo_statements_in(p->nest, -1)});
  c->blocked |= p->blocked;
  c->exhausted |= !plan;
  if (!plan || lo_better(p, c->best.plan, plan) != plan)
    return;
  const lo_storage *storage = assign_storage(p, plan);
  if (storage)
    c->best = (lo_choice){
        .nest = p->nest, .plan = plan, .storage = storage, .applied = plan->applied | applied};
}

static void enter_variant(contest *c, const lo_nest *variant, unsigned applied) {
  if (!variant || !variant->statement_count || (applied & ~c->policy.transforms))
    return;
  lo_planner p;
  lo_start_planner(&p, variant, c->policy);

  enter(c, &p, applied);
}

static bool has_scalar_loop(lo_arena *arena, const lo_plan *plan) {
  lo_plan_list plans = lo_plan_nodes(arena, plan);
  for (int i = 0; i < plans.count; i++)
    if (plans.items[i]->kind == LO_PLAN_KERNEL && plans.items[i]->loop >= 0 &&
        !plans.items[i]->vector)
      return true;
  return false;
}

static lo_reason why_not(const contest *c, const lo_planner *p, bool improvable) {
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

  contest c = {.policy = policy};
  enter(&c, &p, 0);
  if (improvable) {
    enter_variant(&c, lo_with_values_recomputed(nest), LO_TRANSFORM_BIT(RECOMPUTE));
    enter_variant(&c, lo_with_loads_apart(&p), LO_TRANSFORM_BIT(SPLIT_NODES));
    enter_variant(&c, lo_with_work_apart(&p), LO_TRANSFORM_BIT(DISTRIBUTE));
    enter_variant(&c, lo_with_statements_sunk(&p), LO_TRANSFORM_BIT(INTERCHANGE));
    /* In a vector loop the forwarded value would only move from the array to a buffer. */
    if (policy.ignore_cost || !c.best.plan || has_scalar_loop(p.arena, c.best.plan))
      enter_variant(&c, lo_with_recurrences_forwarded(&p), LO_TRANSFORM_BIT(FORWARD));

    enter_variant(&c, lo_with_loops_rerolled(&p), LO_TRANSFORM_BIT(REROLL));
  }
  enter_variant(&c, lo_with_panels_packed(&p), LO_TRANSFORM_BIT(PACK));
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
