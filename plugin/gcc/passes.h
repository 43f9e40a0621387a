// What the pass table gives each pass, and the passes themselves.  Include compat.h first.
#ifndef LOOPOPT_PASSES_H
#define LOOPOPT_PASSES_H

extern "C" {
#include "loopopt/leap.h"
#include "loopopt/options.h"
#include "loopopt/output.h"
#include "loopopt/report.h"
}

namespace loopopt {

// The DECL_UIDs of a new nest's function, and of the one whose call stands for the choice of it.
struct guarded_call {
  unsigned marker;
  std::vector<unsigned> kernels;
  bool tests_processor;
};

// A new nest that waits to see what GCC's vectorizer makes of its original.
struct pending_nest {
  std::vector<guarded_call> calls; // of its versions
  lo_stake stake;
  int line;
  std::vector<lo_watched_loop> loops; // of the original; only the innermost have a place
  std::set<location_t> locations;     // of its statements, without ranges, blocks or discriminators
  std::vector<lo_loop_report> reports; // of its loops, should it be dropped
};

struct pass_context {
  function *fn;
  const lo_options *options;  // with the function's attribute applied
  lo_arena *scratch;          // released when the pass returns
  lo_arena *report_arena;     // lives as long as the report
  lo_function_report *report; // never null
  bool reporting;             // some output needs report->loops
  FILE *trace;                // null unless this pass is traced
  bool leave_alone;           // set by a pass: no later pass touches the function
  std::vector<pending_nest> *pending;
};

lo_position position_of(location_t location);

// Whether the user switched loopopt off for this loop.
bool loop_is_excluded(const class loop *loop);

// Ask before each change to the code.  Counts it against the bisection limit.
bool may_transform(pass_context &context, const char *what, location_t location);

// Open this function's graph of one KIND ("cfg") in the directory given by dot=DIR.  False if no
// graph is wanted or, after an error message, if it cannot be written.
bool open_graph(pass_context &context, const char *kind, lo_output *output);
void close_output(lo_output *output);

// Each returns GCC's TODO flags.
unsigned run_verify(pass_context &context);
unsigned run_preheader(pass_context &context);
unsigned run_constprop(pass_context &context);
unsigned run_licm(pass_context &context);
unsigned run_vectorize(pass_context &context);
unsigned run_restructure(pass_context &context);

} // namespace loopopt

#endif
