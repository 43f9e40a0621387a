/* Ways to move lanes about, for vectors of one or two halves of LO_LEAST_VECTOR_BYTES. */
#ifndef LOOPOPT_SHUFFLES_H
#define LOOPOPT_SHUFFLES_H

#include "wide.h"

/* Exchange the rows and columns of as many VECTORS as each has lanes. */
void lo_transpose(lo_emitter *e, int *vectors);
/* VALUE holds a list that has been dealt out in turn to GROUPS equal parts of its lanes.  In the
   result, item I is item I + SIDE of that.  SIDE is 1 or -1, and the one left over is EDGE. */
int lo_shift_lanes(lo_emitter *e, int value, int groups, int side, int edge);

#endif
