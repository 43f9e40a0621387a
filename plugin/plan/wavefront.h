/* The price of jamming the rows of a skewed loop. */
#ifndef LOOPOPT_PLAN_WAVEFRONT_H
#define LOOPOPT_PLAN_WAVEFRONT_H

#include "planner.h"

/* If KERNEL, which is finished, is such a loop, price its ends, and run it in lanes if that pays.
 */
void lo_plan_wavefront(const lo_planner *p, lo_plan *kernel);

#endif
