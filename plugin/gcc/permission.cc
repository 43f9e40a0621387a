// What the user's options, pragmas and variables allow `restructure` to do.
#include "compat.h"
#include "loop_reports.h"

namespace loopopt {
namespace {

// A PHI only passes NAME on, as it does for a variable that the loop is the first to set.
bool is_computed_with(const lo_region *region, tree name) {
  const lo_value *values = region->values;
  return std::any_of(values, values + region->value_count, [&](const lo_value &v) {
    return v.op != LO_OP_PHI && std::any_of(v.args, v.args + v.arg_count, [&](int arg) {
             return arg >= 0 && values[arg].op == LO_OP_EXTERNAL && values[arg].handle == name;
           });
  });
}

} // namespace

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
  // Graphite would reschedule the new loops, and gets some of them wrong.
  if (flag_loop_nest_optimize)
    return "-floop-nest-optimize";
  if (flag_loop_parallelize_all)
    return "-floop-parallelize-all";
  if (flag_graphite_identity)
    return "-fgraphite-identity";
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

// Whoever has GCC warn of large frames or objects has said how much room there is for buffers.
lo_policy policy_of(const lo_options *options) {
  lo_policy policy = {};
  policy.transforms = options->transforms;
  policy.ignore_cost = options->ignore_cost;
  policy.buffer_bytes = std::clamp<HOST_WIDE_INT>(
      std::min({warn_frame_larger_than_size / 2, warn_stack_usage / 2, warn_larger_than_size}), 1,
      LO_MAX_STACK_BYTES);
  policy.checked = options->strict;
  return policy;
}

// Pragmas and attributes say how a loop is to be compiled, and so bind the loops around it too.
// `ivdep` only makes a promise, of which no use is made.
std::vector<bool> find_directed_loops(function *fn) {
  std::vector<bool> directed(number_of_loops(fn));
  walk_loops(fn, [&](class loop *loop) {
    if (loop->unroll || loop->dont_vectorize || loop->force_vectorize || loop->simduid ||
        loop->in_oacc_kernels_region || loop_is_excluded(loop))
      for (; loop && !directed[loop->num]; loop = loop_outer(loop))
        directed[loop->num] = true;
    return true;
  });
  return directed;
}

} // namespace loopopt
