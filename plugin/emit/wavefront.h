/* The jammed rows of a skewed loop, in lanes. */
#ifndef LOOPOPT_EMIT_WAVEFRONT_H
#define LOOPOPT_EMIT_WAVEFRONT_H

#include "writer.h"

/* The last count from the variable NEXT to LAST that must run in scalars first; -1 for none. */
int lo_last_before_wavefront(lo_writer *w, int next, int last);
/* Most of the counts from the variable NEXT to LAST, for all the rows of RUNS. */
void lo_emit_wavefront(lo_writer *w, const lo_run *runs, int next, int last);

#endif
