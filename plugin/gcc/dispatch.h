// Kernels for wider vectors than their callers have.  Include compat.h first.
#ifndef LOOPOPT_DISPATCH_H
#define LOOPOPT_DISPATCH_H

#include "passes.h"

namespace loopopt {

// What a kernel is built for.  All zero stands for its caller's own target.
struct kernel_target {
  unsigned needs; // the LO_DISPATCH_ bit that the processor must have
  tree options;
};

// dispatch.cc
// The targets of the current function's kernels, narrowest first, given the set WANTED.  Never
// empty.
std::vector<kernel_target> kernel_targets(unsigned wanted);
// Have GCC compile DECL, a kernel of the current function, for TARGET.
void build_for(tree decl, kernel_target target);

// While it lasts, GCC answers for TARGET, though the current function stays what it is.
class target_scope {
public:
  explicit target_scope(kernel_target target);
  target_scope(const target_scope &) = delete;
  ~target_scope();

  // Null outside all scopes.
  static target_scope *innermost;
  const kernel_target target;
  const lo_target original; // the function's own
  // Answers that target.cc keeps.  No garbage is collected while a scope lasts.
  std::optional<lo_target> described;
  std::map<std::pair<tree, int>, tree> vectors; // by lane type and bytes

private:
  target_scope *outer;
  tree stand_in = NULL_TREE;
};

// processor.cc
class translator;
// Whether the processor has what NEEDS stands for.
tree test_processor(translator &t, unsigned needs);
// To be called once such a test is sure to stay.
void define_processor_test();

} // namespace loopopt

#endif
