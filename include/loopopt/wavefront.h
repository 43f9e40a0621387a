/* The rows of a skewed loop as the lanes of vectors.

   In one step each lane runs one iteration of its row.  The elements that the lanes access lie on a
   diagonal, so memory is slow to reach.  But most of them were in some lane a few steps before, and
   most that are stored are soon stored again.  A link says where and when. */
#ifndef LOOPOPT_WAVEFRONT_H
#define LOOPOPT_WAVEFRONT_H

#include "loopopt/depend.h"

enum { LO_MAX_LINK_STEPS = 4, LO_LEAST_WAVE_LANE_BYTES = 4 };

/* Lane L of one access is at the place of lane L + LANES of another, STEPS apart. */
typedef struct lo_link {
  int access; /* the other, or -1 */
  int lanes;  /* 0, or else -1 for a load and 1 for a store */
  int steps;
} lo_link;

typedef struct lo_wave_access {
  const lo_node *node;
  int position, number; /* of its statement among those of the loop; of its node */
  /* For a load, an earlier access that has its value.  For a store, the next store to its place. */
  lo_link link;
  bool moves;     /* from step to step */
  bool temporary; /* it is to a variable that lives for one step */
  int direction;  /* 1 or -1 if a lane's elements are consecutive and can be transposed; else 0 */
} lo_wave_access;

typedef struct lo_wavefront {
  lo_wave_access *accesses; /* in the order in which a step makes them */
  int count;
  int narrowest; /* the least size of a lane */
  /* All lanes make a conditional load, so they must keep to where the source stores its element at
     some time: so many steps from the start and the end of a row, and in rows within ROWS. */
  int lead_in, lead_out;
  lo_domain rows;
} lo_wavefront;

/* For STATEMENTS of the innermost LOOP, whose lanes are counts of its parent.  GRAPH holds their
   dependences within one run of the parent.  NULL if they cannot run that way. */
const lo_wavefront *lo_find_wavefront(const lo_nest *nest, lo_statement_set statements, int loop,
                                      lo_graph graph);

/* Integers narrower than a lane are only loaded, compared and widened, and are kept widened. */
static inline bool lo_is_widened_in_lanes(const lo_type *type) {
  return type->kind == LO_TYPE_INTEGER && type->size < LO_LEAST_WAVE_LANE_BYTES;
}

#endif
