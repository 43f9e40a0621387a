// What keeps a loop from being analysed, in the terms of its source.  Include compat.h first.
#ifndef LOOPOPT_OBSTACLES_H
#define LOOPOPT_OBSTACLES_H

#include "nests.h"

namespace loopopt {

// screen.cc: every statement of LOOP, outside the loops in it, that stands in the way.
std::vector<obstacle> list_obstacles(class loop *loop);

// obstacles.cc: WHY, or an obstacle of LOOP that tells the user more.
lo_cause explain_obstacle(lo_arena *arena, class loop *loop, obstacle why);

// exits.cc: whether LOOP stands for the call of a function by itself.
bool is_made_of_recursion(class loop *loop);

// calls.cc: complete CAUSE, which is that the loop makes CALL.
void explain_call(lo_arena *arena, const gcall *call, lo_cause &cause);

// plain.cc: whether LOOP looks fit for vectors, once the obstacles of the kind REASON are gone.
bool is_otherwise_plain(class loop *loop, lo_reason reason);

// trials.cc: the remedy for CAUSE that suits the way LOOP is built, or null.  MINOR is lo_build's.
const char *fit_remedy(const pass_context &context, class loop *loop, bool minor,
                       const lo_cause &cause);

// source.cc
// The place of STATEMENT; or, in code inlined from a system header, that of the user's call, whose
// callee is then put into CALLED.
location_t user_location(const gimple *statement, tree *called = nullptr);
// Whether the source at POSITION can be read, and holds neither a macro nor WORD.
bool line_lacks(lo_position position, const char *word);
// Fill in the lines that LOOP takes, and the function that it is written in.
void find_extent(lo_arena *arena, class loop *loop, lo_loop_report *report);
// The innermost inlined call that holds BLOCK, or null.
tree inlined_scope_of(tree block);

std::vector<basic_block> blocks_of(const class loop *loop);
std::vector<gimple *> statements_of(const class loop *loop);

} // namespace loopopt

#endif
