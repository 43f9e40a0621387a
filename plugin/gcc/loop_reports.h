// The reports of a function's loops, as the nest passes fill them in.  Include compat.h first.
#ifndef LOOPOPT_LOOP_REPORTS_H
#define LOOPOPT_LOOP_REPORTS_H

#include "budget.h"
#include "nests.h"

namespace loopopt {

// Call VISIT on the loops in AROUND, each before those inside it, which are skipped if it returns
// false.
template <typename Visit> void walk_loops(class loop *around, Visit visit) {
  for (std::vector<class loop *> pending = {around}; !pending.empty();) {
    class loop *loop = pending.back();
    pending.pop_back();
    if (loop != around && !visit(loop))
      continue;
    size_t start = pending.size();
    for (class loop *inner = loop->inner; inner; inner = inner->next)
      pending.push_back(inner);
    std::sort(pending.begin() + long(start), pending.end(),
              [](class loop *a, class loop *b) { return a->num > b->num; });
  }
}

template <typename Visit> void walk_loops(function *fn, Visit visit) {
  walk_loops(loops_for_fn(fn)->tree_root, visit);
}

// Whether the user switched GCC's vectorizer off in the current function.
bool vectorizer_is_off();

void withdraw_reports(lo_function_report *report, const pending_nest &nest);

// Does nothing if no report is wanted.
class loop_reports {
public:
  explicit loop_reports(pass_context &context);

  // Give each loop of NEST its statements, dependences and verdicts; or none, if work runs out.
  bool judge(const lifted_nest &nest) const;
  // Pays for the plans that are made only to see whether they would gain.
  work_budget &trials() const {
    return *trial_budget;
  }
  // LOOP is left as it is.
  void refuse(class loop *loop, obstacle why) const;
  // The same, because of OPTION or of what the source says about it.
  void rule_out(class loop *loop, lo_reason reason, const char *option) const;
  // NEST has new code; other nests may have changed the flow graph by now.
  //  Returns what its reports are to be if that is dropped.
  std::vector<lo_loop_report> replace(const lifted_nest &nest, const lo_outcome &outcome) const;

private:
  pass_context &context;
  bool fuses; // the function's own target and flags allow fused multiply-adds
  std::unique_ptr<time_shares> shares;
  std::unique_ptr<work_budget> trial_budget;
  std::vector<lo_loop_report *> by_number;

  void start(class loop *loop);
  lo_loop_report *of(const class loop *loop) const;
  bool is_minor(const class loop *loop) const;
  const char *remedy_for(class loop *loop, const lo_cause &cause) const;
  // LOOP is number INDEX in NEST, whose dependences are GRAPH.
  void judge_innermost(class loop *loop, const lo_nest *nest, const lo_graph &graph,
                       int index) const;
  // False if LOOP cannot be lifted without the nest around it.
  bool judge_alone(class loop *loop) const;
};

} // namespace loopopt

#endif
