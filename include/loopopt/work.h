/* A meter of the work that the analyses, the planner and the validator do, which they all share.
   It counts and does not time, so a build is reproducible.  A unit is about a nanosecond.

   With no work left, each of them gives up as soon as it can, with an answer that is safe. */
#ifndef LOOPOPT_WORK_H
#define LOOPOPT_WORK_H

#include <stdbool.h>
#include <stdint.h>

/* Returns whether any is left.  Until lo_allow_work is called, there is no limit. */
bool lo_spend_work(int64_t units);
/* Makes UNITS what is left, and returns what was.  That is negative after an overdraft. */
int64_t lo_allow_work(int64_t units);

static inline bool lo_out_of_work(void) {
  return !lo_spend_work(0);
}

#endif
