/* The parts of the code for a leap. */
#ifndef LOOPOPT_EMIT_LEAP_H
#define LOOPOPT_EMIT_LEAP_H

#include "emitter.h"
#include "loopopt/leap.h"

/* search.c: the register that holds how many of COUNT iterations are sure not to stop. */
int lo_emit_search(lo_emitter *e, const lo_search *search, int count);

#endif
