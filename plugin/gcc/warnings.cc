// Keeps GCC from warning about what it makes of a restructured nest.
//
// The new statements are silenced, but the vector accesses and the calls of memset that replace
// them inherit only their locations.  GCC then finds that a vector loop or its remainder, which
// cannot run on so small an array, would overflow it.  It finds the same of the original, if that
// runs only for sizes that fail the test.
#include "compat.h"
#include "unit.h"

namespace loopopt {

void silence_derived_accesses(function *fn, const std::set<location_t> &locations) {
  if (locations.empty())
    return;
  basic_block block;
  FOR_EACH_BB_FN (block, fn)
    for (auto at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at))
      if (gimple_vuse(gsi_stmt(at)) &&
          locations.count(get_pure_location(gimple_location(gsi_stmt(at)))))
        silence(gsi_stmt(at));
}

} // namespace loopopt
