/* An inner loop that touches no memory and runs until its data say so, such as Newton's method.  To
   the nest around it, each of its results is a call of a function without effects.  In a vector
   loop all lanes go round together, and those that have left keep their results and raise nothing.
 */
#ifndef LOOPOPT_ITERATION_H
#define LOOPOPT_ITERATION_H

#include "loopopt/nest.h"

/* A node that is given its value: FIRST's in the first round, and then NEXT's of the round before.
 */
typedef struct lo_carried {
  int node, first, next;
} lo_carried;

/* The last value of NODE in a round in which WHEN held. */
typedef struct lo_result {
  int node, when;
} lo_result;

/* A call whose source has an iteration gives the result that is numbered by its constant. */
typedef struct lo_iteration {
  lo_statement round; /* it has no store.  The first nodes are the operands of the call */
  int input_count;
  int given_count; /* after them come the values from outside the nest, and those that are carried
                    */
  lo_carried *carried; /* the first is whether the lane is still in the loop */
  lo_result *results;
  int carried_count, result_count;
  bool *differs; /* for each node, whether it may from lane to lane */
} lo_iteration;

/* The largest size of a value that differs from lane to lane. */
static inline int lo_widest_in_round(const lo_iteration *iteration) {
  int size = 1;
  for (int n = 0; n < iteration->round.node_count; n++)
    size = iteration->differs[n] && iteration->round.nodes[n].type->size > size
               ? iteration->round.nodes[n].type->size
               : size;
  return size;
}

/* REGION with its last loop made calls; NULL if that is no such loop. */
const lo_region *lo_absorb_last_loop(lo_arena *arena, const lo_region *region);

#endif
