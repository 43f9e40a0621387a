/* Plan a nest and its rewritten forms, and keep the cheapest plan. */
#include "planner.h"

static void enter(lo_contest *c, lo_planner *p, unsigned applied) {
  const lo_plan *plan = lo_plan_scope(p, (lo_scope){.statements = lo_statements_in(p->nest, -1)});
  c->blocked |= p->blocked;
  c->exhausted |= !plan;
  if (!plan || lo_better(p, c->best.plan, plan) != plan)
    return;
  const lo_storage *storage = lo_assign_storage(p, plan);
  if (storage)
    c->best = (lo_choice){
        .nest = p->nest, .plan = plan, .storage = storage, .applied = plan->applied | applied};
}

static void enter_variant(lo_contest *c, const lo_nest *variant, unsigned applied) {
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

lo_contest lo_plan_rewrites(lo_planner *p, bool improvable) {
  const lo_nest *nest = p->nest;
  lo_contest c = {.policy = p->policy};
  enter(&c, p, 0);
  if (improvable) {
    enter_variant(&c, lo_with_values_recomputed(nest), LO_TRANSFORM_BIT(RECOMPUTE));
    enter_variant(&c, lo_with_loads_apart(p), LO_TRANSFORM_BIT(SPLIT_NODES));
    enter_variant(&c, lo_with_work_apart(p), LO_TRANSFORM_BIT(DISTRIBUTE));
    enter_variant(&c, lo_with_statements_sunk(p), LO_TRANSFORM_BIT(INTERCHANGE));
    /* In a vector loop the forwarded value would only move from the array to a buffer. */
    if (p->policy.ignore_cost || !c.best.plan || has_scalar_loop(p->arena, c.best.plan))
      enter_variant(&c, lo_with_recurrences_forwarded(p), LO_TRANSFORM_BIT(FORWARD));

    enter_variant(&c, lo_with_loops_rerolled(p), LO_TRANSFORM_BIT(REROLL));
  }
  enter_variant(&c, lo_with_panels_packed(p), LO_TRANSFORM_BIT(PACK));
  return c;
}
