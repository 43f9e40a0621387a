// Puts what the nest passes find and do into the reports of a function's loops.
#include "compat.h"
#include "loop_reports.h"
#include "obstacles.h"
#include "unit.h"

namespace loopopt {
namespace {

// What keeps GCC's vectorizer from looking at LOOP at all.
lo_cause why_never_tried(class loop *loop) {
  lo_cause cause = {};
  if (loop->force_vectorize)
    return cause;
  if (optimize_size || vectorizer_is_off() || (optimize < 2 && !flag_tree_loop_vectorize)) {
    cause.reason = LO_REASON_DISABLED_BY_FLAG;
    cause.detail = optimize_size ? "-Os" : optimize < 2 ? "-O1" : "-fno-tree-vectorize";
  } else if (loop->dont_vectorize) {
    cause.reason = LO_REASON_DISABLED_IN_SOURCE;
  } else if (!optimize_loop_nest_for_speed_p(loop)) {
    cause.reason = LO_REASON_COLD;
  }
  return cause;
}

// A subscript that the nest as a whole cannot follow may still advance evenly in one inner loop.
bool may_be_clearer_alone(const lo_nest *nest, int loop) {
  for (int s = 0; loop > 0 && s < nest->statement_count; s++)
    for (int n = 0; n < nest->statements[s].node_count; n++) {
      const lo_node &node = nest->statements[s].nodes[n];
      if (node.op != LO_OP_NONE && node.loop == loop && node.access && node.access->reference &&
          !node.access->offset)
        return true;
    }
  return false;
}

lo_graph dependences_as_written(const lo_nest *nest) {
  return lo_find_dependences(nest, {lo_statements_in(nest, 0), 0, {}, true});
}

bool can_fuse() {
  return flag_fp_contract_mode == FP_CONTRACT_FAST &&
         direct_internal_fn_supported_p(IFN_FMA, double_type_node, OPTIMIZE_FOR_SPEED);
}

// Moving statements can bring any product and any sum together, or part them.
bool multiplies_and_adds(const lo_region *region) {
  auto has = [&](lo_op op) {
    return std::any_of(
        region->values, region->values + region->value_count,
        [&](const lo_value &v) { return v.op == op && v.type->kind == LO_TYPE_REAL; });
  };
  return has(LO_OP_MUL) && (has(LO_OP_ADD) || has(LO_OP_SUB));
}

} // namespace

bool vectorizer_is_off() {
  return !flag_tree_loop_vectorize && (vectorizer_was_chosen() || vectorizes_at_o2 ||
                                       DECL_FUNCTION_SPECIFIC_OPTIMIZATION(cfun->decl));
}

loop_reports::loop_reports(pass_context &context)
    : context(context), fuses(context.reporting && can_fuse()) {
  if (!context.reporting)
    return;
  shares = std::make_unique<time_shares>(context.fn, policy_of(context.options));
  trial_budget = std::make_unique<work_budget>(context.fn, work_budget::FOR_REPORT);
  lo_function_report *report = context.report;
  if (!report->loop_count)
    walk_loops(context.fn, [this](class loop *loop) { return start(loop), true; });
  by_number.resize(number_of_loops(context.fn));
  for (int i = 0; i < report->loop_count; i++)
    by_number[report->loops[i].number] = &report->loops[i];
}

void loop_reports::start(class loop *loop) {
  lo_arena *arena = context.report_arena;
  lo_loop_report *report = LO_APPEND(arena, context.report->loops, context.report->loop_count);
  profile_count count = loop->header->count;
  report->number = loop->num;
  report->position = position_of_loop(context.scratch, loop);
  find_extent(arena, loop, report);
  if (is_made_of_recursion(loop))
    lo_add_caveat(arena, report, LO_CAVEAT_RECURSION);
  report->depth = int(loop_depth(loop));
  report->innermost = !loop->inner;
  if (const char *index = index_name(loop))
    report->index = lo_format(arena, "%s", index);
  report->profiled =
      profile_status_for_fn(context.fn) == PROFILE_READ && count.ipa().initialized_p();
  report->weight =
      report->profiled
          ? double(count.ipa().to_gcov_type())
          : count.to_sreal_scale(ENTRY_BLOCK_PTR_FOR_FN(context.fn)->count).to_double();
  report->place = location_of(loop);
}

lo_loop_report *loop_reports::of(const class loop *loop) const {
  return size_t(loop->num) < by_number.size() ? by_number[loop->num] : nullptr;
}

// A remedy is taken to make a loop this many times as fast.
bool loop_reports::is_minor(const class loop *loop) const {
  constexpr double LIKELY_GAIN = 3;
  return !shares->is_judged_alone(loop) &&
         (shares->is_minor(loop) ||
          !shares->is_worth_saving(shares->of(loop) * (1 - 1 / LIKELY_GAIN)));
}

const char *loop_reports::remedy_for(class loop *loop, const lo_cause &cause) const {
  auto stint = trials().for_planning();
  return fit_remedy(context, loop, is_minor(loop), cause);
}

void loop_reports::judge_innermost(class loop *loop, const lo_nest *nest, const lo_graph &graph,
                                   int index) const {
  lo_loop_report *report = of(loop);
  lo_judge_loop(nest, graph, index, context.report_arena, report);
  if (lo_out_of_work())
    return;
  const lo_value *blamed = lo_find_cause(nest, index, context.report_arena, report);
  if (blamed && blamed->op == LO_OP_CALL)
    explain_call(context.report_arena, static_cast<gcall *>(blamed->handle), report->if_scalar);
  else if (blamed && blamed->op == LO_OP_DIVIDE && blamed->code == EXACT_DIV_EXPR)
    report->if_scalar.wording = "the target has no vector instruction for a difference of "
                                "pointers, which is divided by the size of an element";
  lo_cause untried = why_never_tried(loop);
  if (untried.reason && !lo_sequential_part(report))
    report->if_scalar = untried;
  bool in_vain = untried.reason && lo_sequential_part(report);
  report->if_scalar.remedy = in_vain ? nullptr : remedy_for(loop, report->if_scalar);
}

bool loop_reports::judge_alone(class loop *loop) const {
  lifted_nest alone = {};
  lo_refusal refusal = {};
  const lo_region *region = copy_region(alone, loop, true, 0, &refusal.reason);
  const lo_nest *model = region ? lo_lift(&alone.arena, region, &refusal) : nullptr;
  if (model)
    judge_innermost(loop, model, dependences_as_written(model), 0);
  lo_arena_release(&alone.arena);
  return model;
}

bool loop_reports::judge(const lifted_nest &nest) const {
  lo_graph graph = dependences_as_written(nest.model);
  std::vector<lo_loop_report> before;
  for (int i = 0; i < nest.model->loop_count && !lo_out_of_work(); i++) {
    class loop *loop = nest.loops[i];
    before.push_back(*of(loop));
    if (loop->inner)
      lo_judge_loop(nest.model, graph, i, context.report_arena, of(loop));
    else if (!may_be_clearer_alone(nest.model, i) || !judge_alone(loop))
      judge_innermost(loop, nest.model, graph, i);
  }
  for (size_t i = 0; lo_out_of_work() && i < before.size(); i++)
    *of(nest.loops[i]) = before[i];
  return !lo_out_of_work();
}

void loop_reports::refuse(class loop *loop, obstacle why) const {
  lo_loop_report *report = of(loop);
  if (!report)
    return;
  lo_cause cause = explain_obstacle(context.report_arena, loop, why);
  cause.remedy = remedy_for(loop, cause);
  lo_set_cause(report, cause);
}

void loop_reports::rule_out(class loop *loop, lo_reason reason, const char *option) const {
  lo_loop_report *report = of(loop);
  if (!report || report->reason)
    return;
  report->reason = reason;
  report->detail = option;
  report->remedy = lo_reason_remedy(reason);
}

std::vector<lo_loop_report> loop_reports::replace(const lifted_nest &nest,
                                                  const lo_outcome &outcome) const {
  std::vector<lo_loop_report> before;
  for (int i = 0; context.reporting && i < nest.model->loop_count; i++) {
    lo_loop_report *report = of(nest.loops[i]);
    lo_cause if_dropped = {};
    if_dropped.reason =
        outcome.choice.stake.stay_scalar ? LO_REASON_VECTOR_MATH : LO_REASON_UNPROFITABLE;
    lo_set_cause(report, if_dropped);
    before.push_back(*report);
    lo_set_cause(report, {});
    report->applied = outcome.choice.applied;
    lo_record_new_loops(&outcome.choice, i, context.report_arena, report);
    if (i == 0)
      lo_describe(&outcome, context.report_arena, report);
    if (i == 0 && report->kernel_count == 1 && fuses && multiplies_and_adds(nest.model->region))
      lo_add_caveat(context.report_arena, report, LO_CAVEAT_FUSED);
  }
  if (context.reporting && (outcome.choice.applied & LO_TRANSFORM_BIT(DIVERGE))) {
    class loop *absorbed = nest.loops[nest.model->loop_count];
    lo_loop_report *report = of(absorbed);
    before.push_back(*report);
    lo_set_cause(report, {});
    report->applied = outcome.choice.applied;
    report->vectorized = of(loop_outer(absorbed))->vectorized;
  }
  return before;
}

void withdraw_reports(lo_function_report *report, const pending_nest &nest) {
  for (const lo_loop_report &before : nest.reports)
    *std::find_if(report->loops, report->loops + report->loop_count,
                  [&](const lo_loop_report &loop) { return loop.number == before.number; }) =
        before;
}

} // namespace loopopt
