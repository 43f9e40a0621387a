/* Plan one version of a nest and its rewritten forms, price the nest as it is, and keep the
   best plan if it pays. */
#include "choose.h"

/* A loop that is tested to be short is priced as this long. */
#define SHORT_TRIPS 3.0
/* The compiler can match a version for unit strides only if it makes one too.  Unless the plan
   would gain this much even then, the sizes that it asks for are set against scalar code. */
#define DOUBTFUL_VECTORS_GAIN 2.0

static bool needs_test(const lo_nest *nest) {
  for (int a = 0; a < nest->array_count; a++)
    for (int b = 0; b <= a; b++)
      if (nest->arrays[a].table || lo_is_tested_apart(nest, a, b))
        return true;
  for (int loop = 0; loop < nest->loop_count; loop++)
    if (nest->loops[loop].wrap_assumed)
      return true;
  return false;
}

/* In  p[up[i]*w + j]  the address comes from data, but not within the loop over j. */
static bool hides_a_stride(const lo_nest *nest, const lo_statement *statement) {
  bool *loaded = LO_NEW(nest->arena, bool, statement->node_count),
       *counts = LO_NEW(nest->arena, bool, statement->node_count);
  lo_loop_set own = LO_LOOP_BIT(statement->loop);
  for (int n = 0; n < statement->node_count; n++) {
    const lo_node *node = &statement->nodes[n];
    if (node->op == LO_OP_NONE)
      continue;
    if (node->access && !node->access->offset && counts[node->args[0]] && !loaded[node->args[0]])
      return true;
    loaded[n] =
        node->op == LO_OP_SELECT || (node->access && (lo_access_loops(nest, node->access) & own));
    counts[n] = node->poly && (lo_poly_loops(node->poly) & own);
    for (int i = 0; i < LO_MAX_OPERANDS; i++) {
      loaded[n] |= node->args[i] >= 0 && loaded[node->args[i]];
      counts[n] |= node->args[i] >= 0 && counts[node->args[i]];
    }
  }
  return false;
}

static bool inner_loops_know_more(const lo_nest *nest, const lo_original *original) {
  for (int s = 0; s < nest->statement_count; s++) {
    const lo_statement *statement = &nest->statements[s];
    if (statement->loop > 0 && (original->innermost >> statement->loop & 1) &&
        hides_a_stride(nest, statement))
      return true;
  }
  return false;
}

static lo_loop_set loops_with_vector_calls(const lo_region *region) {
  lo_loop_set loops = 0;
  for (int v = 0; v < region->value_count; v++)
    if (region->values[v].has_simd_clone)
      loops |= LO_LOOP_BIT(region->blocks[region->values[v].block].loop);
  return loops;
}

static bool has_long_body(const lo_nest *nest) {
  enum { LONGEST_SHORT_BODY = 24 };
  int operations = 0;
  for (int s = 0; s < nest->statement_count; s++)
    for (int n = 0; n < nest->statements[s].node_count; n++) {
      lo_op op = nest->statements[s].nodes[n].op;
      operations += op != LO_OP_NONE && op != LO_OP_EXTERNAL;
    }
  return operations > LONGEST_SHORT_BODY;
}

static bool has_reduction(const lo_original *original) {
  return original->prices[0].combining > 0;
}

static lo_reason why_not(const lo_contest *c, const lo_planner *p, bool improvable) {
  double trips = 1;
  for (int loop = 0; loop < p->nest->loop_count; loop++)
    trips = p->trips[loop] > trips ? p->trips[loop] : trips;
  if (c->exhausted && (improvable || !c->best.plan))
    return LO_REASON_QUOTA;
  if (!c->best.plan)
    return LO_REASON_TOO_LARGE;
  if (!improvable)
    return LO_REASON_IN_GOOD_ORDER;
  if (trips < 2 * lo_vector_lanes(p->nest, lo_statements_in(p->nest, 0)))
    return LO_REASON_FEW_ITERATIONS;
  return c->blocked ? LO_REASON_DEPENDENCE_ORDER : LO_REASON_UNPROFITABLE;
}

static lo_original price_original(const lo_planner *p) {
  if (!p->nest->plain)
    return lo_price_original(p);
  lo_planner plain;
  lo_start_planner(&plain, p->nest->plain, p->policy);
  return lo_price_original(&plain);
}

static lo_contest plan_version(lo_planner *p, lo_version version, bool improvable) {
  if (!version.flattened)
    return lo_plan_rewrites(p, improvable);
  lo_planner flat;
  lo_start_planner(&flat, version.flattened, p->policy);
  return lo_plan_rewrites(&flat, improvable);
}

static lo_choice plan_if_it_pays(lo_planner *p, lo_version version, const lo_original *original) {
  const lo_nest *nest = version.nest;
  lo_policy policy = p->policy;
  bool improvable = original->sure != original->innermost;
  lo_contest c = plan_version(p, version, improvable);
  if (c.flaw)
    return (lo_choice){.reason = LO_REASON_PLAN_REJECTED, .flaw = c.flaw};
  lo_choice best = c.best;
  if (!best.plan)
    return (lo_choice){.reason = why_not(&c, p, improvable)};
  best.applied |= best.nest->applied;
  lo_sizes usual = lo_usual_sizes(p);
  usual.exact |= version.short_loops;
  best.stake = (lo_stake){.usual = lo_run_race(original, &best, &usual),
                          .stay_scalar = loops_with_vector_calls(nest->region),
                          .ignore_cost = policy.ignore_cost,
                          .has_long_body = has_long_body(nest)};
  best.gain = lo_gain(&best.stake.usual, original->sure);
  /* A plan that changes nothing gains from what was tested: a sum can stay in a register, say. */
  if (needs_test(nest) || (!best.applied && best.gain >= LO_LEAST_GAIN))
    best.applied |= LO_TRANSFORM_BIT(VERSION);
  if (!best.applied || (best.applied & ~policy.transforms) ||
      (!policy.ignore_cost && best.gain < lo_least_gain(&best.stake)))
    return (lo_choice){.reason = why_not(&c, p, improvable), .gain = best.gain};
  if (!policy.ignore_cost) {
    double needed =
        nest->applied & LO_TRANSFORM_BIT(UNIT_STRIDE) ? DOUBTFUL_VECTORS_GAIN : LO_LEAST_GAIN;
    bool gains_anyway = lo_gain(&best.stake.usual, original->likely) >= needed;
    lo_find_size_tests(p, original, gains_anyway ? original->likely : original->sure, &best);
  }
  return best;
}

lo_choice lo_choose_for_version(lo_version version, lo_policy policy) {
  const lo_nest *nest = version.nest;
  if (!lo_statements_in(nest, 0))
    return (lo_choice){.reason = LO_REASON_UNPROFITABLE};
  lo_planner p;
  lo_start_planner(&p, nest, policy);
  LO_EACH (loop, version.short_loops)
    p.trips[loop] = p.trips[loop] < SHORT_TRIPS ? p.trips[loop] : SHORT_TRIPS;
  lo_original original = price_original(&p);
  bool improvable = original.sure != original.innermost;
  if (!improvable && nest->loop_count == 1 && !has_reduction(&original) &&
      !nest->region->target.dispatched && !policy.ignore_cost)
    return (lo_choice){.reason = LO_REASON_IN_GOOD_ORDER};
  /* The loops beside one that the compiler may give other results can still be tried by themselves.
   */
  lo_loop_set stay_scalar = loops_with_vector_calls(nest->region);
  if (stay_scalar & original.likely)
    return (lo_choice){.reason = LO_REASON_VECTOR_MATH};
  if (!policy.ignore_cost && inner_loops_know_more(nest, &original))
    return (lo_choice){.reason = LO_REASON_UNPROFITABLE};

  lo_choice best = plan_if_it_pays(&p, version, &original);
  return best.flaw || stay_scalar || version.flattened ? best : lo_add_time_tiles(&p, best);
}
