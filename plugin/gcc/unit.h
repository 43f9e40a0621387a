// What the plugin keeps for one translation unit.  Include compat.h first.
#ifndef LOOPOPT_UNIT_H
#define LOOPOPT_UNIT_H

#include "passes.h"

namespace loopopt {

struct unit_state {
  const char *plugin_name;
  lo_options options;
  lo_arena arena;
  lo_unit_report report; // filled only if some output needs it at the end
  bool reached_loops;    // some function came to the loop passes
  bool silent;           // the second run of -fcompare-debug: the same code, and no output
};

extern unit_state unit;

// pipeline.cc
void register_passes();
// PASS goes next to GCC's pass called ANCHOR.
void insert_pass(opt_pass *pass, pass_positioning_ops where, const char *anchor);
pass_data describe_pass(const char *name, unsigned needs, optgroup_flags_t groups = OPTGROUP_NONE);

// marks.cc: the function attribute and the pragma.
void register_marks();
void apply_attribute(tree function_decl, lo_arena *arena, lo_options *options);

// outcome.cc: what GCC's vectorizer did.  The first is called before it, the second after it.
struct loop_copies : std::map<int, std::vector<int>> {
  std::map<int, location_t> places; // of the innermost loops
};
loop_copies find_loop_copies(function *fn);
void record_outcome(pass_context &context, const loop_copies &copies);
// full_masks.cc: after GCC's vectorizer, for the loops with these numbers.  Returns TODO flags.
unsigned shorten_full_masks(function *fn, std::vector<int> loops, const loop_copies &copies);
// vector_faults.cc: the first as new code is written, the second after both vectorizers.
void prevent_fusing(const std::vector<gassign *> &sums);
void avoid_vector_faults(function *fn);
// warnings.cc: after GCC's vectorizer, for the statements at these places.
void silence_derived_accesses(function *fn, const std::set<location_t> &locations);

// exits.cc: to be called before GCC optimizes FN.
void note_source_exits(function *fn);

// source.cc
location_t outside_macros(location_t location);
// The test in the loop's `for` or `while`, where there is one.
lo_position position_of_loop(lo_arena *scratch, class loop *loop);
// Fill in the `text` fields, and move the loop's caret to its keyword.
void quote_source(lo_arena *arena, lo_loop_report *loop);

// publish.cc
void publish_function(pass_context &context);
void publish_unit();

} // namespace loopopt

#endif
