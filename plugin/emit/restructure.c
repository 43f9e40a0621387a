/* Carry out the plan for one nest: validate it, and emit it behind its test. */
#include "emitter.h"

/* Reverse every sequence and every kernel, which breaks any dependence that they had put in order.
 */
static void spoil(const lo_choice *choice) {
  lo_arena *arena = choice->nest->arena;
  lo_plan_list plans = lo_plan_nodes(arena, choice->plan);
  for (int i = 0; i < plans.count; i++) {
    lo_plan *plan = (lo_plan *)plans.items[i];
    const lo_plan **children = LO_NEW(arena, const lo_plan *, plan->child_count);
    int *order = LO_NEW(arena, int, plan->statement_count);
    for (int c = 0; c < plan->child_count; c++)
      children[c] = plan->children[plan->child_count - 1 - c];
    for (int s = 0; s < plan->statement_count; s++)
      order[s] = plan->order[plan->statement_count - 1 - s];
    plan->children = children;
    plan->order = order;
  }
}

lo_outcome lo_restructure(lo_choice choice, bool corrupt) {
  lo_outcome outcome = {.choice = choice};
  if (corrupt)
    spoil(&outcome.choice);
  lo_emitter e;
  lo_start_emitter(&e, &outcome.choice);
#ifdef LOOPOPT_HAVE_ISL
  lo_domain tests = {choice.sizes.trips.items, choice.sizes.trips.count};
  outcome.reason = lo_validate_and_emit(
      &e, &outcome.choice, lo_domain_meet(choice.nest->arena, choice.nest->facts, tests));
#else
  outcome.reason = LO_REASON_NO_ISL;
#endif
  if (!outcome.reason && !lo_finish_code(&e, &choice.sizes))
    outcome.reason = LO_REASON_TOO_LARGE;
  outcome.code = e.code;
  return outcome;
}
