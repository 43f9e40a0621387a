/* Check the loops that will be emitted, with nothing from the dependence analysis, the planner or
   the loop generator.

   Every read gets the same value, and memory ends the same, if three things hold:
   - the schedule runs each instance of each statement once, and nothing else;
   - any two accesses to one place, of which one writes, stay in their order, in vector loops too;
   - two lives of a variable that have the same storage are never alive together.

   Each check supposes a counterexample, as a conjunction of linear constraints, and requires that
   there is none. */
#include "validator.h"

lo_flaw lo_validate(const lo_choice *choice, const lo_schedule *schedule, lo_domain facts) {
  lo_constraints supposed;
  lo_start_constraints(&supposed, schedule);
  lo_validator v = {
      .nest = choice->nest, .schedule = schedule, .facts = facts, .supposed = &supposed};
  lo_find_routes(&v);
  if (v.flaw)
    return v.flaw;
  lo_check_instances(&v);
  for (int r = 0; r < v.route_count; r++) {
    lo_check_reductions(&v, v.routes[r]->step);
    if (v.routes[r]->step->part.kernel->block)
      lo_check_block(&v, v.routes[r], choice->storage);
  }
  lo_check_order(&v);
  for (int a = 0; a < v.nest->array_count; a++)
    if (v.nest->arrays[a].private_in)
      lo_check_storage(&v, a, &choice->storage[a]);
  lo_release_isl(&v);
  /* A counterexample that lacks a constraint may not be one. */
  return v.flaw && supposed.lost ? LO_FLAW_UNDECIDED : v.flaw;
}
