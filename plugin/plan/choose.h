/* What choose.c does for versions.c, and what it asks of time_tiles.c. */
#ifndef LOOPOPT_CHOOSE_H
#define LOOPOPT_CHOOSE_H

#include "planner.h"

/* One way to look at a nest. */
typedef struct lo_version {
  const lo_nest *nest;
  const lo_nest *flattened; /* if not NULL, this is planned in its stead */
  lo_loop_set short_loops;  /* those that the run-time test keeps to a few iterations */
} lo_version;

lo_choice lo_choose_for_version(lo_version version, lo_policy policy);

/* time_tiles.c.  USUAL is the choice so far for P's nest, and may have no plan.  Returns one that
   works in tiles where the data is large, or else USUAL. */
lo_choice lo_add_time_tiles(const lo_planner *p, lo_choice usual);

#endif
