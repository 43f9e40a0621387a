/* Where a vector loop should start. */
#ifndef LOOPOPT_ALIGNMENT_H
#define LOOPOPT_ALIGNMENT_H

#include "writer.h"

/* The last count from the variable NEXT to LAST before RUN's store is aligned. */
int lo_last_unaligned(lo_writer *w, const lo_run *run, int next, int last);

#endif
