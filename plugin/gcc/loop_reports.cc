// Puts what the nest passes find and do into the reports of a function's loops.
#include "compat.h"
#include "loop_reports.h"
#include "unit.h"

namespace loopopt {
namespace {

// What keeps GCC's vectorizer from looking at LOOP at all.
lo_cause why_never_tried(class loop *loop) {
  if (loop->force_vectorize)
    return {};
  if (optimize_size || vectorizer_is_off() || (optimize < 2 && !flag_tree_loop_vectorize))
    return {LO_REASON_DISABLED_BY_FLAG,
            optimize_size  ? "-Os"
            : optimize < 2 ? "-O1"
                           : "-fno-tree-vectorize",
            {}};
  if (loop->dont_vectorize)
    return {LO_REASON_DISABLED_IN_SOURCE, nullptr, {}};
  return {optimize_loop_nest_for_speed_p(loop) ? LO_REASON_NONE : LO_REASON_COLD, nullptr, {}};
}

} // namespace

bool vectorizer_is_off() {
  return !flag_tree_loop_vectorize && (vectorizer_was_chosen() || vectorizes_at_o2 ||
                                       DECL_FUNCTION_SPECIFIC_OPTIMIZATION(cfun->decl));
}

loop_reports::loop_reports(pass_context &context) : context(context) {
  if (!context.reporting)
    return;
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

const char *loop_reports::callee_name(const gimple *statement) const {
  tree callee = statement && is_gimple_call(statement) ? gimple_call_fndecl(statement) : NULL_TREE;
  if (!callee)
    return statement && is_gimple_call(statement) && !gimple_call_internal_p(statement)
               ? "through a pointer"
               : nullptr;
  const char *name = lang_hooks.decl_printable_name(DECL_ORIGIN(callee), 1);
  name += strncmp(name, "__builtin_", strlen("__builtin_")) ? 0 : strlen("__builtin_");
  return lo_format(context.report_arena, "%.*s", int(strcspn(name, ".")), name);
}

void loop_reports::judge(const lifted_nest &nest) const {
  lo_graph graph = lo_find_dependences(nest.model, {lo_statements_in(nest.model, 0), 0, {}, true});
  for (int i = 0; i < nest.model->loop_count; i++) {
    lo_loop_report *report = of(nest.loops[i]);
    lo_judge_loop(nest.model, graph, i, context.report_arena, report);
    if (!report->innermost)
      continue;
    const lo_value *call = lo_find_cause(nest.model, i, context.report_arena, report);
    if (call)
      report->if_scalar.detail = callee_name(static_cast<gimple *>(call->handle));
    lo_cause untried = why_never_tried(nest.loops[i]);
    if (untried.reason && !lo_sequential_part(report))
      report->if_scalar = untried;
  }
}

void loop_reports::refuse(class loop *loop, obstacle why) const {
  lo_loop_report *report = of(loop);
  if (!report)
    return;
  // The lifter refuses for an overlap only where a bound or pointer is read from memory.
  if (why.reason == LO_REASON_MAY_ALIAS)
    why.reason = LO_REASON_RELOADED_VALUE;
  else if (why.reason == LO_REASON_UNKNOWN_TRIP_COUNT)
    why = explain_exit_test(loop);
  report->reason = why.reason;
  report->detail = why.reason == LO_REASON_VOLATILE ? nullptr : callee_name(why.statement);
  tree read = why.reason == LO_REASON_RELOADED_VALUE && why.statement ? reference_of(why.statement)
                                                                      : NULL_TREE;
  if (const char *name = read ? user_name(read) : nullptr)
    report->detail = lo_format(context.report_arena, "'%s'", name);
  report->reason_position =
      position_of(why.statement ? gimple_location(why.statement) : UNKNOWN_LOCATION);
}

void loop_reports::rule_out(class loop *loop, lo_reason reason, const char *option) const {
  lo_loop_report *report = of(loop);
  if (!report || report->reason)
    return;
  report->reason = reason;
  report->detail = option;
}

std::vector<lo_loop_report> loop_reports::replace(const lifted_nest &nest,
                                                  const lo_outcome &outcome) const {
  std::vector<lo_loop_report> before;
  for (int i = 0; context.reporting && i < nest.model->loop_count; i++) {
    lo_loop_report *report = of(nest.loops[i]);
    refuse(nest.loops[i],
           {outcome.choice.stake.stay_scalar ? LO_REASON_VECTOR_MATH : LO_REASON_UNPROFITABLE,
            nullptr});
    before.push_back(*report);
    refuse(nest.loops[i], {});
    report->applied = outcome.choice.applied;
    lo_record_new_loops(&outcome.choice, i, context.report_arena, report);
    if (i == 0)
      lo_describe(&outcome, context.report_arena, report);
  }
  if (context.reporting && (outcome.choice.applied & LO_TRANSFORM_BIT(DIVERGE))) {
    class loop *absorbed = nest.loops[nest.model->loop_count];
    lo_loop_report *report = of(absorbed);
    before.push_back(*report);
    refuse(absorbed, {});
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
