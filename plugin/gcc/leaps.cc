// Finds the loops that are to have leaps, and sees them through to their code and their reports.
#include "compat.h"
#include "leaps.h"

namespace loopopt {
namespace {

// So short a body would feel a counter of its own.
enum { LIGHT_BODY = 12 };

bool may_wrap(class loop *loop, gimple *statement) {
  if (gphi *phi = dyn_cast<gphi *>(statement)) {
    tree next = gimple_bb(phi) == loop->header ? PHI_ARG_DEF_FROM_EDGE(phi, loop_latch_edge(loop))
                                               : NULL_TREE;
    return next && is_defined_in(loop, next) && !FLOAT_TYPE_P(TREE_TYPE(next)) &&
           is_a<gphi *>(SSA_NAME_DEF_STMT(next));
  }
  tree_code code = is_gimple_assign(statement) ? gimple_assign_rhs_code(statement) : ERROR_MARK;
  bool divides = meaning_of(code) == LO_MEANS_QUOTIENT || meaning_of(code) == LO_MEANS_REMAINDER;
  return (divides || code == BIT_AND_EXPR) && !is_defined_in(loop, gimple_assign_rhs2(statement));
}

bool has_light_body(class loop *loop) {
  return tree_num_loop_insns(loop, &eni_size_weights) < LIGHT_BODY;
}

// GCC has the C library search a string for its end.
bool is_string_length(const lo_leap_plan &plan) {
  const lo_leap *leap = plan.leap;
  if (!plan.search || leap->limit_count || leap->stop_count > 1 ||
      plan.search->streams[0]->type->size > 1 || lo_statements_in(plan.search->rest, 0) ||
      !flag_tree_loop_distribute_patterns || !finds_string_lengths)
    return false;
  const lo_value *values = leap->source->values, &test = values[leap->stops[0].value];
  return (test.op == LO_OP_EQ || test.op == LO_OP_NE) && values[test.args[0]].op == LO_OP_LOAD &&
         values[test.args[1]].op == LO_OP_CONSTANT && !values[test.args[1]].constant;
}

// The values that the core has added have no counterpart in GCC yet.  Those that resume.cc will
// supply get a stand-in each, since values with one handle count as the same.
void complete_values(lo_region *region) {
  for (lo_value *v = region->values; v < region->values + region->value_count; v++) {
    if (v->op == LO_OP_CONSTANT && !v->handle)
      v->handle = build_int_cst(static_cast<tree>(v->type->handle), v->constant);
    if (v->op == LO_OP_EXTERNAL && !v->handle)
      v->handle = create_tmp_var_raw(static_cast<tree>(v->type->handle));
    for (tree_code code : {PLUS_EXPR, NOP_EXPR, BIT_NOT_EXPR, LT_EXPR})
      v->code = v->block >= 0 && !v->code && operation_of(code) == v->op ? code : v->code;
    if (v->code == PLUS_EXPR && v->type->kind == LO_TYPE_POINTER)
      v->code = POINTER_PLUS_EXPR;
  }
}

} // namespace

leaper::leaper(pass_context &context, const loop_reports &reports, lo_policy policy,
               const std::vector<obstacle> &lasting, work_budget &budget)
    : context(context), reports(reports), policy(policy), lasting(lasting), budget(budget) {}

leaper::~leaper() {
  for (const auto &next : chosen)
    lo_arena_release(&next->nest.arena);
}

bool leaper::is_candidate(class loop *loop) const {
  for (class loop *inner = loop->inner; inner; inner = inner->next)
    if (lasting[inner->num].reason)
      return false;
  auto_vec<edge> exits = get_loop_exit_edges(loop);
  std::unique_ptr<basic_block[], decltype(&free)> body(get_loop_body(loop), free);
  bool irregular = exits.length() > 1;
  for (unsigned i = 0; i < loop->num_nodes; i++) {
    if (body[i]->loop_father != loop)
      continue;
    if (screen_block_for_restructuring(body[i], policy.transforms).reason)
      return false;
    for (auto at = gsi_start_nonvirtual_phis(body[i]); !gsi_end_p(at); gsi_next_nonvirtual_phi(&at))
      irregular |= may_wrap(loop, at.phi());
    for (auto at = gsi_start_bb(body[i]); !gsi_end_p(at); gsi_next(&at))
      irregular |= may_wrap(loop, gsi_stmt(at));
  }
  if (exits.is_empty() ||
      std::any_of(exits.begin(), exits.end(), [](edge exit) { return exit->flags & EDGE_COMPLEX; }))
    return false;
  return irregular || explain_exit_test(loop).reason == LO_REASON_DATA_DEPENDENT_EXIT;
}

bool leaper::plan(class loop *loop, choice &next, const time_shares &shares) const {
  auto stint = budget.for_planning();
  if (lo_out_of_work())
    return false;
  lo_reason reason = LO_REASON_NONE;
  const lo_region *source =
      copy_region(next.nest, loop, context.reporting, policy.transforms, &reason);
  lo_leap *leap = source && next.nest.local_arrays.empty() && next.nest.errno_suspects.empty() &&
                          !reads_unset_variable(source)
                      ? lo_find_leap(&next.nest.arena, source)
                      : nullptr;
  if (!leap)
    return false;
  complete_values(leap->region);
  lo_refusal refusal = {};
  next.nest.model = lo_lift(&next.nest.arena, leap->region, &refusal);
  if (!next.nest.model || has_excess_precision(next.nest.model) ||
      !can_afford_to_plan(next.nest.model))
    return false;
  if (const char *flaw = policy.checked ? lo_check_nest(next.nest.model) : nullptr)
    error_at(location_of(loop), "loopopt: the model of this loop is malformed: %s", flaw);
  next.plan = lo_plan_leap(leap, next.nest.model, policy);
  const lo_choice &best = next.plan.outcome.choice;
  if (context.trace) {
    fprintf(context.trace,
            "loopopt: leap at line %d: %d limits, %d stops, estimated gain %.2f, %s\n",
            position_of(location_of(loop)).line, leap->limit_count, leap->stop_count, best.gain,
            best.reason ? lo_reason_name(best.reason) : "restructured");
    lo_print_nest(context.trace, next.nest.model);
    lo_print_choice(context.trace, &best);
  }
  if (best.reason || lo_out_of_work() || best.stake.stay_scalar)
    return false;
  next.counter = find_turn_counter(loop);
  bool felt = next.plan.first && !next.counter.exit && !single_exit(loop) && has_light_body(loop);
  return policy.ignore_cost || (!felt && !is_string_length(next.plan) &&
                                (shares.is_judged_alone(loop) ||
                                 shares.is_worth_saving(shares.of(loop) * (1 - 1 / best.gain))));
}

bool leaper::generate(choice &next) const {
  auto stint = budget.for_code();
  lo_emit_leap(&next.plan);
  if (lo_out_of_work())
    return false;
  if (next.plan.outcome.reason == LO_REASON_PLAN_REJECTED) {
    context.report->stats.plans_rejected++;
    if (context.options->strict)
      error_at(location_of(next.nest.loops[0]),
               "loopopt: the validator rejected the plan for this loop");
  }
  budget.charge(next.plan.look_ahead);
  budget.charge(next.plan.outcome.code);
  return !next.plan.outcome.reason;
}

bool leaper::choose(class loop *loop, const time_shares &shares) {
  if (shares.is_minor(loop) || !is_candidate(loop))
    return false;
  auto next = std::make_unique<choice>();
  if (!plan(loop, *next, shares) || !generate(*next) ||
      !may_transform(context, "restructure", location_of(loop))) {
    lo_arena_release(&next->nest.arena);
    return false;
  }
  for (const lo_code *code : {&next->plan.start, &next->plan.look_ahead, &next->plan.outcome.code})
    if (context.trace)
      lo_print_code(context.trace, code);
  chosen.push_back(std::move(next));
  return true;
}

void leaper::report(const choice &next, pending_nest &pending) const {
  pending.reports = reports.replace(next.nest, next.plan.outcome);
  lo_function_report *function = context.report;
  for (int i = 0; i < function->loop_count; i++)
    if (function->loops[i].number == next.nest.loops[0]->num)
      lo_describe_leap(&next.plan, context.report_arena, &function->loops[i]);
}

bool leaper::emit() {
  for (const auto &next : chosen) {
    class loop *root = next->nest.loops[0];
    pending_nest pending = {};
    pending.stake = next->plan.outcome.choice.stake;
    pending.line = position_of(location_of(root)).line;
    report(*next, pending);
    pending.calls.push_back(
        {0, emit_leap(next->nest, next->counter, next->plan, context.options->count_versions),
         next->nest.target.needs != 0});
    context.pending->push_back(pending);
  }
  return !chosen.empty();
}

} // namespace loopopt
