// How much each nest matters to its function.
//
// A new nest costs about as much to compile as a small function, and keeps its original.  At -O2
// that is spent only where the function as a whole gains.  Code outside loops does not count,
// because GCC guesses that a loop of unknown length is short, and the new nests are for long ones.
//
// Those guesses cannot rank nests: they favour the deepest, and the first of several alternatives,
// whatever their real lengths.  So any loop of a nest may be the hottest, and is judged by itself.
#include "compat.h"
#include "nests.h"

namespace loopopt {
namespace {

// Whether a function that takes WHOLE gains enough when SAVED of it is gone.
bool gains_enough(double saved, double whole) {
  return (whole - saved) * LO_LEAST_GAIN <= whole;
}

// A loop with many ways out, as in a parser, says nothing of the loops that it happens to
// hold.
bool is_part_of_nest(const class loop *loop) {
  return loop->inner || (loop_depth(loop) > 1 && has_one_real_exit(loop_outer(loop)));
}

} // namespace

time_shares::time_shares(function *fn, lo_policy policy) {
  if (policy.ignore_cost || optimize > 2 || lookup_attribute("hot", DECL_ATTRIBUTES(fn->decl)) ||
      profile_status_for_fn(fn) != PROFILE_GUESSED)
    return;
  std::vector<double> bodies(number_of_loops(fn));
  basic_block block;
  FOR_EACH_BB_FN (block, fn)
    if (loop_outer(block->loop_father))
      bodies[block->loop_father->num] +=
          estimate_num_insns_seq(bb_seq(block), &eni_time_weights) *
          block->count.to_sreal_scale(ENTRY_BLOCK_PTR_FOR_FN(fn)->count).to_double();
  nests.resize(bodies.size());
  for (class loop *loop : *get_loops(fn))
    for (class loop *around = loop; around; around = loop_outer(around))
      nests[around->num] += bodies[loop->num];
  total = nests[0];
  heaviest_body = *std::max_element(bodies.begin(), bodies.end());
}

double time_shares::of(const class loop *root) const {
  return total > 0 ? nests[root->num] / total : 0;
}

bool time_shares::is_judged_alone(const class loop *root) const {
  return total <= 0 || is_part_of_nest(root);
}

// Too light to matter even if the heaviest loop were the only other one.
bool time_shares::is_minor(const class loop *root) const {
  return !is_judged_alone(root) &&
         !gains_enough(nests[root->num], nests[root->num] + heaviest_body);
}

bool time_shares::is_worth_saving(double share) const {
  return total <= 0 || gains_enough(share, 1);
}

} // namespace loopopt
