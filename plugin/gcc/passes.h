// What the pass table gives each pass, and the passes themselves.  Include compat.h first.
#ifndef LOOPOPT_PASSES_H
#define LOOPOPT_PASSES_H

extern "C" {
#include "loopopt/options.h"
#include "loopopt/output.h"
#include "loopopt/report.h"
}

namespace loopopt {

// What `restructure` has made of a function, for the pass after GCC's vectorizer.
struct new_code {
  std::vector<int> vector_loops;  // their numbers
  std::set<location_t> locations; // without ranges, blocks or discriminators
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
  new_code *made;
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
