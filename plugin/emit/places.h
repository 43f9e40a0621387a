/* The distinct places that one iteration of an innermost loop touches, all its copies included. */
#ifndef LOOPOPT_PLACES_H
#define LOOPOPT_PLACES_H

#include "emitter.h"

typedef struct lo_place {
  const lo_node *node;   /* the first access to it */
  const lo_poly *offset; /* in the emitter's symbols; NULL where it is computed from data */
  const lo_poly *row, *column;
  const lo_poly *subscripts[LO_MAX_DEPTH];
  bool in_register; /* a variable that needs no buffer */
  bool moves, written, read;
  bool always_used, always_written;
  lo_op reduction;         /* how the lanes' partial results for it combine, or LO_OP_NONE */
  int summed_by, added_by; /* a running sum: the statement that stores it, and its adder; or -1 */
  int kept_in;             /* the variable that stands for it throughout the loop, or -1 */

  /* While an iteration is emitted. */
  int value, value_when; /* what it holds, if the second is true (or -1); or -1 */
  bool speculated;       /* the value was loaded even where the condition of its load is false */
  int unread_from, unread_to; /* the instructions of a store to it that no load has needed yet */
  const lo_node *deferred;    /* a store that is made with its neighbours' at the end */
  const int *partials;        /* the variables that hold a reduction's vectors, or NULL */
  const lo_narrow_sum *narrow_sum; /* or NULL */
  int carry;  /* the variable that holds the vector of a narrow or a running sum, or -1 */
  int before; /* a running sum's value before the iteration */
} lo_place;

typedef enum lo_conflict {
  LO_CONFLICT_NONE,
  LO_CONFLICT_GUARDED, /* only where a condition keeps one of the accesses from happening */
  LO_CONFLICT_CARRIED, /* between different iterations only */
  LO_CONFLICT_SAME_ITERATION
} lo_conflict;

/* A statement as one copy runs it. */
typedef struct lo_run {
  lo_call call;
  const lo_statement *statement;
  int *places; /* for each node */
} lo_run;

typedef struct lo_places {
  lo_place *items;
  int count;
  lo_conflict *conflicts; /* count by count */
} lo_places;

const lo_poly *lo_for_call(const lo_emitter *e, const lo_poly *poly, const lo_call *call);

/* COUNTER is the loop's symbol and LOWER its first value, or 0 and NULL outside a loop. */
const lo_poly *lo_buffer_offset(lo_emitter *e, int array, const lo_call *call, int counter,
                                const lo_poly *lower);
lo_places lo_find_places(lo_emitter *e, const lo_plan *kernel, lo_run *runs, int run_count,
                         int counter, const lo_poly *lower);
bool lo_is_alone(const lo_places *places, int place, lo_conflict least, bool writers_only);

#endif
