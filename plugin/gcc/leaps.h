// Leaps (loopopt/leap.h) through a function's loops.  Include compat.h first.
#ifndef LOOPOPT_LEAPS_H
#define LOOPOPT_LEAPS_H

#include "budget.h"
#include "loop_reports.h"

namespace loopopt {

// How the original is made to hand over after some iterations.  Where it counts them anyway, that
// test serves both ends, and an iteration costs no more than it did.
struct turn_counter {
  edge exit;     // the counted way out, or null
  tree left;     // how many times the loop goes round before it takes that
  bool restarts; // an iteration that is cut off there is begun again, not finished
};

// resume.cc
turn_counter find_turn_counter(class loop *loop);
// Let NEST and PLAN's leaps take turns.  Returns the functions that it calls.
std::vector<unsigned> emit_leap(const lifted_nest &nest, const turn_counter &counter,
                                const lo_leap_plan &plan, bool count_versions);

// leaps.cc
class leaper {
public:
  // LASTING says, by loop number, what the copier cannot get round.
  leaper(pass_context &context, const loop_reports &reports, lo_policy policy,
         const std::vector<obstacle> &lasting, work_budget &budget);
  leaper(const leaper &) = delete;
  ~leaper();

  // Whether a quick look leaves it open that LOOP has leaps.
  bool is_candidate(class loop *loop) const;
  // Whether LOOP is to have leaps.
  bool choose(class loop *loop, const time_shares &shares);
  // After the nests inside them.  Returns whether there were any.
  bool emit();

private:
  struct choice {
    lifted_nest nest;
    turn_counter counter;
    lo_leap_plan plan;
  };

  pass_context &context;
  const loop_reports &reports;
  lo_policy policy;
  const std::vector<obstacle> &lasting;
  work_budget &budget;
  std::vector<std::unique_ptr<choice>> chosen;

  bool plan(class loop *loop, choice &next, const time_shares &shares) const;
  bool generate(choice &next) const;
  void report(const choice &next, pending_nest &pending) const;
};

} // namespace loopopt

#endif
