/* What the parts that write an innermost loop share. */
#ifndef LOOPOPT_WRITER_H
#define LOOPOPT_WRITER_H

#include "places.h"
#include "wide.h"

typedef struct lo_writer {
  lo_emitter *e;
  const lo_plan *kernel;
  lo_places places;
  int counter;     /* the loop's symbol, or 0 */
  lo_stream *body; /* where accesses go that cannot be hoisted */
  lo_stream loads; /* the vectors loaded since the last store */
} lo_writer;

/* A load or store as a statement asks for it. */
typedef struct lo_request {
  const lo_place *place;
  const lo_node *node;
  int address; /* if that is computed from data */
  int when;
  bool by_lanes;    /* its users want scalars */
  bool consecutive; /* the address is the first lane's, and the other lanes follow it */
} lo_request;

/* RUN must store. */
static inline lo_place *lo_stored_place(const lo_writer *w, const lo_run *run) {
  return &w->places.items[run->places[run->statement->node_count - 1]];
}

/* addresses.c */
/* The register of a variable, or the pointer to its buffer. */
int lo_home(lo_emitter *e, int array, bool in_register);
/* The part of PLACE's address that does not move with the counter. */
int lo_fixed_pointer(lo_writer *w, const lo_place *place, int lane);
/* The scalar access that one lane makes; outside vector loops, lane 0. */
lo_instruction lo_access_in_lane(lo_writer *w, const lo_request *request, lo_op op, int lane);
/* Whether PLACE moves by a constant number of its elements; if so, which. */
bool lo_moves_by_elements(const lo_writer *w, const lo_place *place, int64_t *elements);

/* interleave.c.  The first two give NULL and false if the place is not of their kind. */
const int *lo_load_interleaved(lo_writer *w, const lo_request *request);
bool lo_is_stored_interleaved(const lo_writer *w, const lo_place *place);
void lo_store_deferred(lo_writer *w);

/* vector_access.c: an access that differs from lane to lane. */
int lo_load_wide(lo_writer *w, const lo_request *request);
void lo_store_wide(lo_writer *w, const lo_request *request, int value);

/* iteration.c: the result that CALL asks for, in the lanes where WHEN holds (or all, for -1). */
typedef void lo_node_emitter(lo_writer *w, const lo_run *run, int *registers, const bool *wanted,
                             const bool *holds);
int lo_emit_iteration(lo_writer *w, lo_instruction call, int when, lo_node_emitter *emit_round);

/* statement.c */
/* At the start of an iteration, nothing is known of what the places hold. */
void lo_forget_places(lo_writer *w);
/* What PLACE holds before the loop. */
int lo_read_fixed_place(lo_writer *w, const lo_place *place);
/* The WANTED nodes of RUN, or with NULL all.  Returns the register of each. */
int *lo_emit_nodes(lo_writer *w, const lo_run *run, const bool *wanted);
/* Further ones.  HOLDS is NULL, or marks those that are known to be true in all lanes. */
void lo_emit_more(lo_writer *w, const lo_run *run, int *registers, const bool *wanted,
                  const bool *holds);
/* Place AT has been given VALUE (-1 if that is not at hand) where WHEN holds. */
void lo_note_store(lo_writer *w, int at, int when, int value);

/* guarded.c: all of RUN; behind tests of its condition, if it stores under one. */
void lo_emit_guarded(lo_writer *w, const lo_run *run);

/* narrow_sum.c and running_sum.c: before a stage, in it, and after it.  The last gives the sum. */
void lo_start_narrow_sum(lo_writer *w, const lo_run *run);
void lo_emit_narrow_sum(lo_writer *w, const lo_run *run);
int lo_finish_narrow_sum(lo_emitter *e, const lo_place *place, int before);
void lo_start_running_sum(lo_emitter *e, lo_place *place, int before);
void lo_emit_running_sum(lo_writer *w, const lo_run *adder, lo_place *place);
int lo_finish_running_sum(lo_emitter *e, const lo_place *place);

/* selection.c */
typedef struct lo_winners {
  lo_scope_mark scope;     /* of an IF that is left open, in which the scan has run */
  int sure;                /* whether it met nothing doubtful */
  int counts[LO_MAX_KEYS]; /* in rising order */
} lo_winners;
/* FIRST and LAST are registers, and LOWER is the first as a polynomial. */
lo_winners lo_scan_for_winners(lo_writer *w, const lo_run *runs, const lo_poly *lower, int first,
                               int last);

#endif
