/* Ways to move lanes about, for vectors of one or two halves of LO_LEAST_VECTOR_BYTES. */
#ifndef LOOPOPT_SHUFFLES_H
#define LOOPOPT_SHUFFLES_H

#include "wide.h"

/* Exchange the rows and columns of as many VECTORS as each has lanes. */
void lo_transpose(lo_emitter *e, int *vectors);
/* The wide value whose lane L is lane L + SIDE of VALUE.  SIDE is 1 or -1, and the lane that is
   left over gets the scalar EDGE. */
int lo_shift_lanes(lo_emitter *e, int value, int side, int edge);

#endif
