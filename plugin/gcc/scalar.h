// What the four scalar passes share: GIMPLE copied into the models of flow.h and ssa.h.  Blocks
// keep GCC's indices and values its SSA versions.  Include compat.h first.
#ifndef LOOPOPT_SCALAR_H
#define LOOPOPT_SCALAR_H

#include "passes.h"

extern "C" {
#include "loopopt/constprop.h"
#include "loopopt/licm.h"
}

namespace loopopt {

// The function's graph, with dominators and loops.
lo_flow read_flow(const pass_context &context);
lo_ssa read_ssa(const pass_context &context, const lo_flow &flow);

inline gimple *statement_of(const lo_ssa_statement *statement) {
  return static_cast<gimple *>(statement->handle);
}

// Whether the user's options rule out folding and moving code in the current function.
bool scalar_changes_forbidden(const pass_context &context);

// Whether constants like this one are propagated.
bool is_propagated_constant(tree operand);

// Whether the assignment rounds, converts or compares floating-point values.
bool uses_float_unit(const gassign *assign);
bool has_excess_precision();
bool is_integer_division(const gimple *statement);

// Drop what GCC has derived about loops from statements that are about to change, or just have.
void forget_loop_analyses(function *fn);

// The loop's preheader, which is made in both FLOW and the function if there is none.
basic_block ensure_preheader(pass_context &context, lo_flow &flow, int loop);

// The first position in or after the loop's header, or else that of the function.
location_t loop_location(function *fn, const lo_flow &flow, int loop);

} // namespace loopopt

#endif
