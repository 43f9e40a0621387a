// The caller's side of new code.  Include compat.h first.
#ifndef LOOPOPT_CALL_H
#define LOOPOPT_CALL_H

#include "translate.h"

namespace loopopt {

struct guarded_code {
  std::vector<tree> outputs;
  unsigned kernel; // the DECL_UID of the function that it calls, or 0
};
// Run CODE, which was made for TARGET, at AT, which moves on, or go to FAILED.  Unless getting
// there IS_RARE already, passing the first test is taken to be.
guarded_code emit_guarded(lo_code code, kernel_target target, builder &at, basic_block failed,
                          bool is_rare);
// One declaration for the whole unit, which GCC's garbage collector finds through the symbol table.
tree external_variable(const char *name, tree type);
// Its result, if it has one.
tree emit_call(const builder &b, tree decl, const std::vector<tree> &args);
// For `count-versions`: add one to counter WHICH at the end of IN.
void count_version(builder b, basic_block in, int which);

} // namespace loopopt

#endif
