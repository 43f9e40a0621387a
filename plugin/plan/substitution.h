/* A triangle in which each result is passed on to all the later ones. */
#ifndef LOOPOPT_SUBSTITUTION_H
#define LOOPOPT_SUBSTITUTION_H

#include "planner.h"

/* SCOPE's statements all have just the LOOPS left.  NULL if they are not of that kind. */
const lo_plan *lo_plan_substitution(const lo_planner *p, lo_scope scope, lo_loop_set loops);

#endif
