// The passes `vectorize` and `restructure`: lift the largest nests that fit, then judge or plan
// them.
#include "compat.h"
#include "nests.h"

namespace loopopt {
namespace {

struct nest_deleter {
  void operator()(lifted_nest *nest) const {
    lo_arena_release(&nest->arena);
    delete nest;
  }
};
using owned_nest = std::unique_ptr<lifted_nest, nest_deleter>;

// Call VISIT on FN's loops, each before those inside it, which are skipped if it returns false.
template <typename Visit> void walk_loops(function *fn, Visit visit) {
  for (std::vector<class loop *> pending = {loops_for_fn(fn)->tree_root}; !pending.empty();) {
    class loop *loop = pending.back();
    pending.pop_back();
    if (loop_outer(loop) && !visit(loop))
      continue;
    size_t start = pending.size();
    for (class loop *inner = loop->inner; inner; inner = inner->next)
      pending.push_back(inner);
    std::sort(pending.begin() + long(start), pending.end(),
              [](class loop *a, class loop *b) { return a->num > b->num; });
  }
}

owned_nest lift(class loop *root, bool described, lo_reason *reason) {
  owned_nest nest(new lifted_nest());
  const lo_region *region = copy_region(*nest, root, described, reason);
  if (!region)
    return nullptr;
  lo_refusal refusal = {};
  nest->model = lo_lift(&nest->arena, region, &refusal);
  *reason = refusal.loop > 0 && refusal.reason != LO_REASON_UNKNOWN_TRIP_COUNT
                ? LO_REASON_INNER_LOOP
            : refusal.loop > 0 ? LO_REASON_INNER_BOUNDS
                               : refusal.reason;
  return nest->model ? std::move(nest) : nullptr;
}

// The reports of a function's loops, by loop number.  Empty if no report is wanted.
class loop_reports {
public:
  explicit loop_reports(pass_context &context) : context(context) {
    if (!context.reporting)
      return;
    lo_function_report *report = context.report;
    if (!report->loop_count)
      walk_loops(context.fn, [this](class loop *loop) { return start(loop), true; });
    by_number.resize(number_of_loops(context.fn));
    for (int i = 0; i < report->loop_count; i++)
      by_number[report->loops[i].number] = &report->loops[i];
  }

  lo_loop_report *of(const class loop *loop) const {
    return size_t(loop->num) < by_number.size() ? by_number[loop->num] : nullptr;
  }

  void refuse(const class loop *loop, obstacle why, const char *detail = nullptr) const {
    lo_loop_report *report = of(loop);
    if (!report)
      return;
    tree callee = why.statement && is_gimple_call(why.statement) ? gimple_call_fndecl(why.statement)
                                                                 : NULL_TREE;
    if (callee && why.reason != LO_REASON_VOLATILE) {
      const char *name = lang_hooks.decl_printable_name(DECL_ORIGIN(callee), 1);
      name += strncmp(name, "__builtin_", strlen("__builtin_")) ? 0 : strlen("__builtin_");
      detail = lo_format(context.report_arena, "%.*s", int(strcspn(name, ".")), name);
    }
    report->reason = why.reason;
    report->detail = detail;
    report->reason_position =
        position_of(why.statement ? gimple_location(why.statement) : UNKNOWN_LOCATION);
  }

private:
  pass_context &context;
  std::vector<lo_loop_report *> by_number;

  void start(class loop *loop) {
    lo_arena *arena = context.report_arena;
    lo_loop_report *report = LO_APPEND(arena, context.report->loops, context.report->loop_count);
    profile_count count = loop->header->count;
    report->number = loop->num;
    report->position = position_of(location_of(loop));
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
    LO_APPEND(arena, report->watched, report->watched_count)->number = loop->num;
  }
};

bool vectorizer_is_off() {
  bool chosen =
      global_options_set.x_flag_tree_loop_vectorize || global_options_set.x_flag_tree_vectorize;
  return !flag_tree_loop_vectorize &&
         (chosen || vectorizes_at_o2 || DECL_FUNCTION_SPECIFIC_OPTIMIZATION(cfun->decl));
}

// The option that rules restructuring out in the whole function, or null.
const char *forbidding_option(function *fn) {
  if (optimize < 2)
    return "-O1";
  if (optimize_size)
    return "-Os";
  if (vectorizer_is_off())
    return "-fno-tree-vectorize";
  if (flag_sanitize || flag_sanitize_coverage)
    return "-fsanitize";
  if (flag_trapv)
    return "-ftrapv";
  return fn->can_throw_non_call_exceptions ? "-fnon-call-exceptions" : nullptr;
}

bool has_excess_precision(const lo_nest *model) {
  flt_eval_method method = targetm.c.excess_precision(EXCESS_PRECISION_TYPE_IMPLICIT);
  if (method != FLT_EVAL_METHOD_UNPREDICTABLE && method != FLT_EVAL_METHOD_PROMOTE_TO_LONG_DOUBLE)
    return false;
  const lo_value *values = model->region->values;
  return std::any_of(values, values + model->region->value_count,
                     [](const lo_value &v) { return v.type->kind == LO_TYPE_REAL; });
}

// Pragmas and attributes say how a loop is to be compiled, and so bind the loops around it too.
std::vector<bool> find_directed_loops(function *fn) {
  std::vector<bool> directed(number_of_loops(fn));
  walk_loops(fn, [&](class loop *loop) {
    if (loop->safelen || loop->unroll || loop->dont_vectorize || loop->force_vectorize ||
        loop->simduid || loop->in_oacc_kernels_region || loop_is_excluded(loop))
      for (; loop && !directed[loop->num]; loop = loop_outer(loop))
        directed[loop->num] = true;
    return true;
  });
  return directed;
}

struct planned_nest {
  owned_nest nest;
  lo_outcome outcome;
};

class restructurer {
public:
  explicit restructurer(pass_context &context) : context(context), reports(context) {}

  unsigned run() {
    function *fn = context.fn;
    const char *option = forbidding_option(fn);
    if (option && !context.reporting)
      return 0;
    std::vector<obstacle> obstacles = screen_loops(fn);
    std::vector<bool> directed = find_directed_loops(fn);
    walk_loops(fn, [&](class loop *loop) {
      if (obstacles[loop->num].reason)
        reports.refuse(loop, obstacles[loop->num]);
      else if (option || directed[loop->num])
        rule_out(loop, option ? LO_REASON_DISABLED_BY_FLAG : LO_REASON_DISABLED_IN_SOURCE, option);
      else if (!optimize_loop_nest_for_speed_p(loop))
        rule_out(loop, LO_REASON_COLD, nullptr);
      else
        return !plan(loop);
      return true;
    });
    for (const planned_nest &next : planned)
      emit(next);
    if (planned.empty())
      return 0;
    finish_emission(fn);
    return TODO_cleanup_cfg;
  }

private:
  pass_context &context;
  loop_reports reports;
  std::vector<planned_nest> planned;

  void rule_out(class loop *loop, lo_reason reason, const char *option) {
    lo_loop_report *report = reports.of(loop);
    if (!report || report->reason)
      return;
    reports.refuse(loop, {reason, nullptr}, option);
    // A cause that the vectorizer's own rules explain stands; a guess does not.
    if (report->if_scalar == LO_REASON_GCC_DECLINED || report->if_scalar == LO_REASON_COST_MODEL)
      report->if_scalar = LO_REASON_NONE;
  }

  // Whether the nest at ROOT is settled, so that the loops inside it need no plans of their own.
  bool plan(class loop *root) {
    lo_reason reason = LO_REASON_NONE;
    owned_nest nest = lift(root, context.reporting, &reason);
    if (!nest) {
      reports.refuse(root, {reason, nullptr});
      return false;
    }
    const lo_options *options = context.options;
    lo_outcome outcome = {};
    outcome.reason = LO_REASON_EXCESS_PRECISION;
    if (!has_excess_precision(nest->model))
      outcome = lo_restructure(nest->model, {options->transforms, options->ignore_cost},
                               options->fault == LO_FAULT_SCHEDULE);
    if (!outcome.reason && !may_transform(context, "restructure", location_of(root)))
      outcome.reason = LO_REASON_BISECT_LIMIT;
    if (context.trace)
      fprintf(context.trace, "loopopt: nest at line %d: %d statements, estimated gain %.2f, %s\n",
              position_of(location_of(root)).line, nest->model->statement_count,
              outcome.choice.gain,
              outcome.reason ? lo_reason_name(outcome.reason) : "restructured");
    if (outcome.reason == LO_REASON_PLAN_REJECTED)
      complain(root);
    if (!outcome.reason) {
      planned.push_back({std::move(nest), outcome});
      return true;
    }
    // What an inner loop reads may be invariant, or testable, in it though not in the whole nest.
    bool settled =
        outcome.reason == LO_REASON_IN_GOOD_ORDER || outcome.reason == LO_REASON_PLAN_REJECTED;
    for (int i = 0; i < (settled ? nest->model->loop_count : 1); i++)
      reports.refuse(nest->loops[i], {outcome.reason, nullptr});
    return settled;
  }

  void complain(class loop *root) {
    context.report->stats.plans_rejected++;
    if (context.options->strict)
      error_at(location_of(root), "loopopt: the validator rejected the plan for this loop");
  }

  void emit(const planned_nest &next) {
    const lifted_nest &nest = *next.nest;
    std::vector<new_loop> made =
        emit_nest(nest, next.outcome.code, context.options->count_versions);
    context.report->stats.restructured++;
    for (int i = 0; context.reporting && i < nest.model->loop_count; i++) {
      lo_loop_report *report = reports.of(nest.loops[i]);
      reports.refuse(nest.loops[i], {});
      report->applied = next.outcome.choice.applied;
      report->watched_count = 0;
      for (new_loop one : made) {
        bool inside = false;
        LO_EACH (from, one.head->loops)
          inside |= (nest.model->loops[from].around & LO_LOOP_BIT(i)) != 0;
        if (inside && !one.head->minor && one.head->role != LO_ROLE_LEFT_OVER)
          LO_APPEND(context.report_arena, report->watched, report->watched_count)->number =
              one.loop->num;
      }
      if (i == 0)
        lo_describe(&next.outcome, context.report_arena, report);
    }
  }
};

} // namespace

unsigned run_vectorize(pass_context &context) {
  if (!context.reporting)
    return 0;
  loop_reports reports(context);
  std::vector<obstacle> obstacles = screen_loops(context.fn);
  walk_loops(context.fn, [&](class loop *loop) {
    obstacle why = obstacles[loop->num];
    owned_nest nest = why.reason ? nullptr : lift(loop, true, &why.reason);
    if (!nest) {
      reports.refuse(loop, why);
      return true;
    }
    lo_graph graph =
        lo_find_dependences(nest->model, {lo_statements_in(nest->model, 0), 0, {}, true});
    for (int i = 0; i < nest->model->loop_count; i++)
      lo_judge_loop(nest->model, graph, i, context.report_arena, reports.of(nest->loops[i]));
    return false;
  });
  return 0;
}

unsigned run_restructure(pass_context &context) {
  return restructurer(context).run();
}

} // namespace loopopt
