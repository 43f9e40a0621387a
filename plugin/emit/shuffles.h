/* Ways to move lanes about, for vectors of one or two halves of LO_LEAST_VECTOR_BYTES. */
#ifndef LOOPOPT_SHUFFLES_H
#define LOOPOPT_SHUFFLES_H

#include "wide.h"

/* Half number FIRST of A, and half number SECOND of B. */
int lo_join_halves(lo_emitter *e, int a, int first, int b, int second);
/* Exchange the rows and columns of as many VECTORS as each has lanes. */
void lo_transpose(lo_emitter *e, int *vectors);
/* VALUE holds a list that has been dealt out in turn to GROUPS equal parts of its lanes.  The
   result holds the scalar EDGE and then all but the last of that list. */
int lo_shift_lanes(lo_emitter *e, int value, int groups, int edge);

#endif
