// What the plugin keeps for one translation unit.  Include compat.h first.
#ifndef LOOPOPT_UNIT_H
#define LOOPOPT_UNIT_H

#include "passes.h"

namespace loopopt {

struct unit_state {
  const char *plugin_name;
  lo_options options;
  lo_arena arena;
  // The second compilation of -fcompare-debug must make the same code and no output.
  bool silent;
};

extern unit_state unit;

void register_passes();

} // namespace loopopt

#endif
