/* Carry out the plan for one nest: validate it, and emit it behind its test. */
#include "emitter.h"

enum { LEAST_TRIPS = 8, LEAST_TRIANGLE = 12, MOST_VECTOR_TRIPS = 32, SELF_OVERLAPPING_TRIPS = 32 };

/* The most iterations that LOOP has, less one, where that is affine in the parameters. */
static const lo_poly *longest_run(const lo_nest *nest, int loop) {
  const lo_poly *span = lo_poly_sub(nest->arena, nest->loops[loop].upper, nest->loops[loop].lower);
  for (int outer = nest->loops[loop].parent; span && outer >= 0;
       outer = nest->loops[outer].parent) {
    bool grows = lo_poly_at(span, LO_COUNTER(outer)) > 0;
    span = lo_poly_substitute(nest->arena, span, LO_COUNTER(outer),
                              grows ? nest->loops[outer].upper : nest->loops[outer].lower);
  }
  return span;
}

static void demand_trips(const lo_nest *nest, lo_poly_list *tests, int loop, int trips) {
  const lo_poly *test = lo_poly_scale(nest->arena, longest_run(nest, loop), 1, 1 - trips);
  if (!test || lo_domain_decide((lo_domain){0}, nest->facts, test) != LO_MAYBE)
    return;
  int64_t gap = 0;
  for (int i = 0; i < tests->count; i++)
    if (lo_poly_gap(test, tests->items[i], &gap)) {
      tests->items[i] = gap < 0 ? test : tests->items[i];
      return;
    }
  *LO_APPEND(nest->arena, tests->items, tests->count) = test;
}

static bool is_triangular(const lo_nest *nest, int loop) {
  const lo_poly *span = lo_poly_sub(nest->arena, nest->loops[loop].upper, nest->loops[loop].lower);
  return span && lo_poly_loops(span);
}

static bool overlaps_recurrences(const lo_plan *kernel) {
  for (int i = 0; kernel->jam_count && i < kernel->graph.count; i++)
    if (kernel->graph.items[i].carrier == kernel->loop &&
        kernel->graph.items[i].kind == LO_DEPENDENCE_TRUE)
      return true;
  return false;
}

/* How long the longest run of KERNEL's loop must be. */
static int trips_to_gain(const lo_nest *nest, const lo_plan *kernel) {
  bool triangular = is_triangular(nest, kernel->loop);
  if (!kernel->vector && overlaps_recurrences(kernel)) {
    /* The processor overlaps short recurrences by itself.  In a triangle the average run is half
       the longest, and a jammed loop leaves iterations over at both ends. */
    int halvings = triangular;
    for (int j = 0; j < kernel->jam_count; j++)
      halvings += is_triangular(nest, kernel->jams[j].loop);
    return SELF_OVERLAPPING_TRIPS << halvings;
  }
  int least = triangular ? LEAST_TRIANGLE : LEAST_TRIPS;
  int trips = kernel->vector ? 2 * lo_vector_lanes(nest, kernel->statements) : least;
  return trips < least ? least : trips > MOST_VECTOR_TRIPS ? MOST_VECTOR_TRIPS : trips;
}

/* The loops that make most of the gain must be long enough for it. */
static lo_poly_list find_trip_tests(const lo_choice *choice) {
  const lo_nest *nest = choice->nest;
  lo_poly_list tests = {0};
  lo_plan_list plans = lo_plan_nodes(nest->arena, choice->plan);
  int deepest = 0;
  for (int s = 0; s < nest->statement_count; s++) {
    int depth = __builtin_popcount(lo_nest_around(nest, nest->statements[s].loop));
    deepest = depth > deepest ? depth : deepest;
  }
  for (int i = 0; i < plans.count; i++) {
    const lo_plan *kernel = plans.items[i];
    if (kernel->kind != LO_PLAN_KERNEL || kernel->loop < 0 ||
        nest->loops[nest->statements[kernel->order[0]].loop].depth + 1 < deepest)
      continue;
    demand_trips(nest, &tests, kernel->loop, trips_to_gain(nest, kernel));
    for (int j = 0; !kernel->vector && j < kernel->jam_count; j++)
      demand_trips(nest, &tests, kernel->jams[j].loop, kernel->jams[j].factor);
  }
  return tests;
}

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

/* The loops that were priced as vectors, if the compiler has to be kept from all of them.  Those
   that only copy a panel or run what others leave do not count. */
static lo_loop_set lost_vectors(const lo_code *code) {
  lo_loop_set lost = 0;
  for (int i = 0; i < code->count; i++) {
    const lo_instruction *head = &code->instructions[i];
    if (!head->kernel || !head->kernel->vector || head->minor)
      continue;
    if (head->role == LO_ROLE_VECTOR)
      return 0;
    lost |= head->role == LO_ROLE_SCALAR ? LO_LOOP_BIT(head->kernel->loop) : 0;
  }
  return lost;
}

static lo_outcome carry_out(lo_choice choice, lo_policy policy, bool corrupt) {
  lo_outcome outcome = {.choice = choice};
  if (corrupt)
    spoil(&outcome.choice);
  if (!policy.ignore_cost)
    outcome.trip_tests = find_trip_tests(&outcome.choice);
  lo_emitter e;
  lo_start_emitter(&e, &outcome.choice);
#ifdef LOOPOPT_HAVE_ISL
  lo_domain tests = {outcome.trip_tests.items, outcome.trip_tests.count};
  outcome.reason = lo_validate_and_emit(
      &e, &outcome.choice, lo_domain_meet(choice.nest->arena, choice.nest->facts, tests));
#else
  outcome.reason = LO_REASON_NO_ISL;
#endif
  if (!outcome.reason && !lo_finish_code(&e, outcome.trip_tests))
    outcome.reason = LO_REASON_TOO_LARGE;
  outcome.code = e.code;
  return outcome;
}

lo_outcome lo_restructure(lo_choice choice, lo_policy policy, bool corrupt) {
  /* Only the code shows which loops must stay scalar.  Each round rules out at least one more. */
  while (choice.plan) {
    lo_outcome outcome = carry_out(choice, policy, corrupt);
    lo_loop_set lost = outcome.reason || policy.ignore_cost ? 0 : lost_vectors(&outcome.code);
    if (!lost)
      return outcome;
    policy.scalar_loops |= lost;
    choice = lo_choose_plan(choice.source, policy);
  }
  return (lo_outcome){.reason = choice.reason, .choice = choice};
}
