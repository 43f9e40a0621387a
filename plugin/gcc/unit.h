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

// outcome.cc: what GCC's vectorizer did.  The copies are found before it, the rest after it.
struct loop_copies : std::map<int, std::vector<int>> {
  std::map<int, location_t> places; // of the innermost loops
};
loop_copies find_loop_copies(function *fn);

class loop_fates {
public:
  // The loops from number FIRST_NEW on were made after loopopt's passes.
  loop_fates(function *fn, const loop_copies &copies, int first_new);
  lo_vectorized of(int number) const;
  // Of the other loops that GCC has made of LOOP.
  std::vector<lo_vectorized> of_versions(lo_watched_loop loop) const;
  lo_vectorized of_any_version(lo_watched_loop loop) const;

  const loop_copies &copies;

private:
  std::vector<lo_vectorized> vectorized;
  std::multimap<std::pair<location_t, tree>, int> versions;
};
void record_outcome(pass_context &context, const loop_fates &fates);

// settle.cc.  Returns TODO flags.
unsigned settle_nests(pass_context &context, const loop_fates &fates);
void register_late_stores_pass();
// kernel_function.cc: have GCC compile DECL after the current function.
void adopt_kernel_function(tree decl);
// kernel_passes.cc
void register_kernel_passes();
void spare_passes(tree decl);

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
