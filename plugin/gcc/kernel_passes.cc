// Spares the new functions the passes that they do not need.  Their code is already in vectors,
// with its addresses formed and its common values shared, and GCC's optimizers could only find
// their own faults in it.  It raises no warning either: the source has been warned of by itself.
#include "compat.h"
#include "unit.h"

namespace loopopt {
namespace {

std::set<unsigned> kernels;      // by DECL_UID
std::set<opt_pass *> optimizers; // the passes on GIMPLE that -O0 would not run
std::set<std::string> have_run;  // on the current function
align_flags usual_alignment;
bool compiling_kernel, warnings_were_off, realigned, keeps_branches;

bool is_among(const char *name, std::initializer_list<const char *> names) {
  return std::any_of(names.begin(), names.end(),
                     [&](const char *other) { return strcmp(name, other) == 0; });
}

// GCC takes the instruction for lrint to raise no exception, and would run it for inactive lanes.
bool rounds_to_integer(function *fn) {
  basic_block block;
  FOR_EACH_BB_FN (block, fn)
    for (auto at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at))
      if (gcall *call = dyn_cast<gcall *>(gsi_stmt(at));
          call && gimple_call_lhs(call) && gimple_call_num_args(call) &&
          INTEGRAL_TYPE_P(TREE_TYPE(gimple_call_lhs(call))) &&
          SCALAR_FLOAT_TYPE_P(TREE_TYPE(gimple_call_arg(call, 0))))
        return true;
  return false;
}

bool is_needed(opt_pass *pass) {
  if (keeps_branches && is_among(pass->name, {"ce1", "ce2", "ce3"}))
    return false;
  if (pass->type == RTL_PASS)
    return !is_among(pass->name, {"rtl pre", "hoist", "cprop", "cse_local", "cse2", "dse1", "dse2",
                                  "gcse2", "store_motion"});
  if (strcmp(pass->name, "*all_optimizations") == 0)
    for (opt_pass *inner = pass->sub; inner; inner = inner->next)
      optimizers.insert(inner);
  if (!optimizers.count(pass) || pass->properties_provided)
    return true;
  if (is_among(pass->name, {"dce", "lim"}))
    return have_run.insert(pass->name).second;
  return is_among(pass->name,
                  {"*remove_cgraph_callee_edges", "widening_mul", "sincos", "powcabs", "recip"});
}

// A short loop that straddles a line of the instruction cache may take twice as long.  The caller's
// loops keep GCC's alignment, since they run when they are short, and padding is run too.
void align_short_loops() {
  enum { LOG_BYTES = 5 };
  realigned = flag_align_loops && !global_options_set.x_str_align_loops;
  if (realigned)
    usual_alignment = std::exchange(align_loops, align_flags(LOG_BYTES, (1 << LOG_BYTES) - 1));
}

} // namespace

void spare_passes(tree decl) {
  kernels.insert(DECL_UID(decl));
}

void register_kernel_passes() {
  auto start = [](void *, void *) {
    compiling_kernel = kernels.erase(DECL_UID(current_function_decl));
    keeps_branches = compiling_kernel && flag_trapping_math && rounds_to_integer(cfun);
    have_run.clear();
    if (compiling_kernel)
      warnings_were_off = std::exchange(warnings_inhibited(), true);
  };
  auto end = [](void *, void *) {
    if (std::exchange(compiling_kernel, false))
      warnings_inhibited() = warnings_were_off;
    if (std::exchange(realigned, false))
      align_loops = usual_alignment;
  };
  auto gate = [](void *runs, void *) {
    if (compiling_kernel && *static_cast<bool *>(runs))
      *static_cast<bool *>(runs) = is_needed(current_pass);
    if (strcmp(current_pass->name, "alignments") == 0 && compiling_kernel)
      align_short_loops();
  };
  register_callback(unit.plugin_name, PLUGIN_ALL_PASSES_START, start, nullptr);
  register_callback(unit.plugin_name, PLUGIN_ALL_PASSES_END, end, nullptr);
  register_callback(unit.plugin_name, PLUGIN_OVERRIDE_GATE, gate, nullptr);
}

} // namespace loopopt
