// The passes `vectorize` and `restructure`: lift the largest nests that fit, then judge or plan
// them.
#include "compat.h"
#include "loop_reports.h"

namespace loopopt {
namespace {

struct nest_deleter {
  void operator()(lifted_nest *nest) const {
    lo_arena_release(&nest->arena);
    delete nest;
  }
};
using owned_nest = std::unique_ptr<lifted_nest, nest_deleter>;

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

// A PHI only passes NAME on, as it does for a variable that the loop is the first to set.
bool is_computed_with(const lo_region *region, tree name) {
  const lo_value *values = region->values;
  return std::any_of(values, values + region->value_count, [&](const lo_value &v) {
    return v.op != LO_OP_PHI && std::any_of(v.args, v.args + v.arg_count, [&](int arg) {
             return arg >= 0 && values[arg].op == LO_OP_EXTERNAL && values[arg].handle == name;
           });
  });
}

// A new nest reads its inputs whether or not the source's conditions would have.
bool reads_unset_variable(const lo_region *region) {
  std::vector<tree> names;
  hash_set<tree> seen;
  for (int i = 0; i < region->value_count; i++)
    if (region->values[i].op == LO_OP_EXTERNAL)
      names.push_back(static_cast<tree>(region->values[i].handle));
  for (size_t i = 0, inputs = names.size(); i < names.size() && i < LO_MAX_VALUES; i++) {
    tree name = names[i];
    if (TREE_CODE(name) != SSA_NAME || seen.add(name))
      continue;
    if (ssa_undefined_value_p(name, false) && (i >= inputs || is_computed_with(region, name)))
      return true;
    if (gphi *phi = dyn_cast<gphi *>(SSA_NAME_DEF_STMT(name)))
      for (unsigned arg = 0; arg < gimple_phi_num_args(phi); arg++)
        names.push_back(gimple_phi_arg_def(phi, arg));
  }
  return false;
}

// A call of a specialised copy of FN, or of what it was copied from, counts too.
bool calls_itself(function *fn) {
  basic_block block;
  FOR_EACH_BB_FN (block, fn)
    for (auto at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at)) {
      tree callee = is_gimple_call(gsi_stmt(at)) ? gimple_call_fndecl(gsi_stmt(at)) : NULL_TREE;
      if (callee && DECL_ORIGIN(callee) == DECL_ORIGIN(fn->decl))
        return true;
    }
  return false;
}

// Whoever has GCC warn of large frames or objects has no room for buffers.  Nor has a recursive
// function, whose frame may be on the stack any number of times.  A frame smaller than a page has
// no room for the registers that jamming spills either.
lo_policy policy_of(function *fn, const lo_options *options) {
  enum { AMPLE = 16 * LO_MAX_STACK_BYTES, PAGE = 4096 };
  HOST_WIDE_INT frame = std::min(warn_frame_larger_than_size, warn_stack_usage);
  unsigned transforms = options->transforms;
  if (frame < AMPLE || warn_larger_than_size < AMPLE || calls_itself(fn))
    transforms &= ~(LO_TRANSFORM_BIT(EXPAND) | LO_TRANSFORM_BIT(PACK));
  if (frame < PAGE)
    transforms &= ~LO_TRANSFORM_BIT(JAM);
  return {transforms, options->ignore_cost};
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
  explicit restructurer(pass_context &context)
      : context(context), reports(context), policy(policy_of(context.fn, context.options)) {}

  unsigned run() {
    function *fn = context.fn;
    const char *option = forbidding_option(fn);
    if (option && !context.reporting)
      return 0;
    std::vector<obstacle> obstacles = screen_loops(fn);
    std::vector<obstacle> beyond_errno = obstacles;
    if (std::any_of(obstacles.begin(), obstacles.end(),
                    [](obstacle o) { return o.reason == LO_REASON_MATH_ERRNO; }))
      beyond_errno = screen_loops(fn, true);
    std::vector<bool> directed = find_directed_loops(fn);
    walk_loops(fn, [&](class loop *loop) {
      // A call that sets errno keeps its own statement scalar, but the rest of a nest may gain.
      bool despite_errno = obstacles[loop->num].reason && !beyond_errno[loop->num].reason &&
                           loop->inner && !option && !directed[loop->num] &&
                           optimize_loop_nest_for_speed_p(loop);
      if (despite_errno && plan(loop))
        return false;
      if (obstacles[loop->num].reason)
        reports.refuse(loop, obstacles[loop->num]);
      else if (option || directed[loop->num])
        reports.rule_out(loop, option ? LO_REASON_DISABLED_BY_FLAG : LO_REASON_DISABLED_IN_SOURCE,
                         option);
      else if (!optimize_loop_nest_for_speed_p(loop))
        reports.rule_out(loop, LO_REASON_COLD, nullptr);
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
  lo_policy policy;
  std::vector<planned_nest> planned;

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
      outcome = lo_restructure(nest->model, policy, options->fault == LO_FAULT_SCHEDULE);
    if (!outcome.reason && reads_unset_variable(nest->model->region))
      outcome.reason = LO_REASON_MAYBE_UNSET;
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
    for (basic_block block : nest.blocks)
      for (auto at = gsi_start_nondebug_bb(block); !gsi_end_p(at); gsi_next_nondebug(&at))
        context.made->locations.insert(get_pure_location(gimple_location(gsi_stmt(at))));
    std::vector<new_loop> made =
        emit_nest(nest, next.outcome.code, context.options->count_versions);
    context.report->stats.restructured++;
    for (const new_loop &loop : made)
      if (loop.head->role == LO_ROLE_VECTOR)
        context.made->vector_loops.push_back(loop.loop->num);
    reports.replace(nest, next.outcome, made);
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
    reports.judge(*nest);
    return false;
  });
  return 0;
}

unsigned run_restructure(pass_context &context) {
  return restructurer(context).run();
}

} // namespace loopopt
