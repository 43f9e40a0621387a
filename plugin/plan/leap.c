/* Whether leaps (leap.h) pay, and how they take turns with the original.

   How long a search will go on is not known, and most are short.  So the original makes the first
   iterations, until it has spent several times what a leap costs to start. */
#include "loopopt/leap.h"

#include "cycles.h"

enum { BEFORE_SEARCH = 128, LEAST_SEARCH = 96, LEAST_LEAP = 12, BACK_OFF = 256 };

/* The search and the rest each go over the data, so each must gain by more than usual. */
#define LEAST_SEARCH_GAIN 1.6

typedef struct cycles {
  double scalar, vector; /* for an iteration */
  double trips;          /* at which the planner prices the loop */
} cycles;

static cycles search_cycles(const lo_search *search, lo_policy policy) {
  lo_planner p;
  lo_start_planner(&p, search->nest, policy);
  lo_scope scope = {.statements = search->statements};
  lo_plan bare = {.statements = search->statements};
  lo_price price = lo_make_kernel(&p, scope, bare, LO_PRICE_PLANNED)->price;
  double tests = LO_BRANCH_CYCLES * __builtin_popcountll(search->deciding);
  /* Two streams take two overlapping vectors for each that they advance. */
  return (cycles){LO_BRANCH_CYCLES + price.work / 2,
                  search->stream_count * (price.vector_work / price.lanes + tests / search->lanes),
                  p.trips[0]};
}

/* A nest with nothing to do in its loop but count. */
static lo_choice only_count(const lo_nest *nest, lo_policy policy) {
  lo_planner p;
  lo_start_planner(&p, nest, policy);
  lo_choice choice = {.source = nest, .nest = nest, .applied = nest->applied};
  choice.plan = lo_plan_scope(&p, (lo_scope){.statements = lo_statements_in(nest, -1)});
  choice.storage = choice.plan ? lo_assign_storage(&p, choice.plan) : NULL;
  choice.reason = choice.storage ? LO_REASON_NONE : LO_REASON_TOO_LARGE;
  return choice;
}

static lo_choice choose_with_search(const lo_search *search, lo_policy policy) {
  const lo_nest *rest = search->rest;
  bool works = lo_statements_in(rest, 0);
  lo_choice choice = works ? lo_choose_plan(rest, policy) : only_count(rest, policy);
  if (choice.reason)
    return choice;
  cycles each = search_cycles(search, policy);
  if (works) {
    each.vector += choice.stake.usual.new_nest / each.trips;
    each.scalar += choice.stake.usual.scalar[0] / each.trips - LO_BRANCH_CYCLES;
  }
  choice.gain = each.scalar / each.vector;
  choice.applied |= LO_TRANSFORM_BIT(WIDEN);
  if ((choice.gain < LEAST_SEARCH_GAIN && !policy.ignore_cost) ||
      (choice.applied & ~policy.transforms))
    choice.reason = LO_REASON_UNPROFITABLE;
  return choice;
}

lo_leap_plan lo_plan_leap(const lo_leap *leap, const lo_nest *nest, lo_policy policy) {
  bool is_nest = nest->loop_count > 1;
  lo_leap_plan plan = {.leap = leap,
                       .pause = leap->needs_original,
                       .back_off = is_nest ? 1 : BACK_OFF,
                       .least = is_nest || policy.ignore_cost ? 0 : LEAST_LEAP};
  lo_choice *choice = &plan.outcome.choice;
  int64_t most = lo_most_trips(nest, 0);
  choice->reason = LO_REASON_UNPROFITABLE;
  if (!leap->stop_count) {
    *choice = lo_choose_plan(nest, policy);
    plan.pause = leap->applied & LO_TRANSFORM_BIT(SPLIT_WRAP) ? plan.pause : plan.back_off;
  } else if (policy.ignore_cost || !most || most > BEFORE_SEARCH + LEAST_SEARCH) {
    plan.search = lo_find_search(leap, nest);
  }
  if (plan.search) {
    *choice = choose_with_search(plan.search, policy);
    plan.pause = plan.search->lanes;
    plan.first = policy.ignore_cost ? 1 : BEFORE_SEARCH;
    plan.least = policy.ignore_cost ? 0 : LEAST_SEARCH;
  }
  plan.back_off = policy.ignore_cost && !is_nest ? 2 : plan.back_off;
  choice->stake.ignore_cost = true;
  plan.outcome.reason = choice->reason;
  return plan;
}
