// Decides, once GCC's vectorizer has run, which new nests are kept.  Each was planned on the hope
// that GCC would leave some loop of the original scalar.  Where it has not, and too little of the
// gain is left, the test and the call are removed, and the function is as it would have been.
#include "compat.h"
#include "dispatch.h"
#include "loop_reports.h"
#include "unit.h"

namespace loopopt {
namespace {

bool still_gains(const pending_nest &nest, const loop_fates &fates) {
  lo_loop_set vectorized = 0;
  for (size_t i = 0; i < nest.loops.size(); i++) {
    if (!nest.loops[i].place)
      continue;
    // A loop that is gone became a call of memset or the like.  A sum that adds one lane at a time
    // is as slow as it was, but its terms are computed in vectors.
    lo_vectorized fate = fates.of_any_version(nest.loops[i]);
    bool in_part = fate == LO_VECTORIZED_PARTLY && !(nest.stake.stay_scalar >> i & 1);
    vectorized |= fate == LO_VECTORIZED_NO || in_part ? 0 : LO_LOOP_BIT(i);
  }
  return lo_still_gains(&nest.stake, vectorized);
}

// By the DECL_UID of what they call.  Unswitching may have copied one.
std::multimap<unsigned, gcall *> find_calls(function *fn) {
  std::multimap<unsigned, gcall *> calls;
  basic_block block;
  FOR_EACH_BB_FN (block, fn)
    for (auto at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at))
      if (gcall *call = dyn_cast<gcall *>(gsi_stmt(at)); call && gimple_call_fndecl(call))
        calls.emplace(DECL_UID(gimple_call_fndecl(call)), call);
  return calls;
}

void decide(gcall *marker, bool keep) {
  if (gimple_call_lhs(marker))
    replace_uses_by(gimple_call_lhs(marker), constant_boolean_node(keep, boolean_type_node));
  auto at = gsi_for_stmt(marker);
  gsi_remove(&at, true);
  release_defs(marker);
}

// GCC may find that the original overflows an array, if it runs only for sizes that fail the test.
void silence_accesses(function *fn, const std::set<location_t> &locations) {
  basic_block block;
  FOR_EACH_BB_FN (block, fn)
    for (auto at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at))
      if (gimple_vuse(gsi_stmt(at)) &&
          locations.count(get_pure_location(gimple_location(gsi_stmt(at)))))
        silence(gsi_stmt(at));
}

std::set<unsigned> with_new_nests; // by DECL_UID

// Predictive commoning runs after the nests are settled, and gives its stores no location.
class late_stores_pass : public gimple_opt_pass {
public:
  late_stores_pass() : gimple_opt_pass(describe_pass("*loopopt-late-stores", PROP_ssa), g) {}

  unsigned execute(function *fn) override {
    if (with_new_nests.erase(DECL_UID(fn->decl)))
      silence_accesses(fn, {UNKNOWN_LOCATION});
    return 0;
  }
};

} // namespace

void register_late_stores_pass() {
  insert_pass(new late_stores_pass, PASS_POS_INSERT_AFTER, "pcom");
}

unsigned settle_nests(pass_context &context, const loop_fates &fates) {
  if (context.pending->empty())
    return 0;
  std::multimap<unsigned, gcall *> calls = find_calls(context.fn);
  std::set<location_t> replaced;
  for (const pending_nest &nest : *context.pending) {
    std::vector<tree> kernels;
    bool tests_processor = false;
    for (const guarded_call &version : nest.calls) {
      tests_processor |= version.tests_processor;
      for (unsigned kernel : version.kernels)
        if (auto call = calls.find(kernel); call != calls.end())
          kernels.push_back(gimple_call_fndecl(call->second));
    }
    bool keep = !kernels.empty() && still_gains(nest, fates);
    if (keep) {
      std::for_each(kernels.begin(), kernels.end(), adopt_kernel_function);
      if (tests_processor)
        define_processor_test();
      context.report->stats.restructured++;
      with_new_nests.insert(DECL_UID(context.fn->decl));
      replaced.insert(nest.locations.begin(), nest.locations.end());
    } else {
      withdraw_reports(context.report, nest);
    }
    if (context.trace)
      fprintf(context.trace, "loopopt: nest at line %d: %s\n", nest.line,
              keep ? "kept" : "dropped for what GCC made of it");
    for (const guarded_call &version : nest.calls)
      for (auto [at, end] = calls.equal_range(version.marker); at != end; ++at)
        decide(at->second, keep);
  }
  silence_accesses(context.fn, replaced);
  return TODO_cleanup_cfg;
}

} // namespace loopopt
