/* What the parts that write a register block share. */
#ifndef LOOPOPT_BLOCK_H
#define LOOPOPT_BLOCK_H

#include "writer.h"

/* The bytes that an access has moved by in the innermost loop, which grow by STRIDE in each trip.
 */
typedef struct lo_induction {
  const lo_poly *stride;
  int variable, now;
} lo_induction;

typedef struct lo_block_writer {
  lo_emitter *e;
  const lo_kernel_part *part;
  const lo_register_block *block;
  lo_call first;                   /* the counters at the corner of the box */
  int counts[LO_MAX_LOOPS];        /* for each of its loops, a register with its length */
  int64_t known[LO_MAX_LOOPS];     /* ... which is this, if that is not 0 */
  int *buffers[LO_MAX_STATEMENTS]; /* for each node that is staged, the pointer to its values */
  int term;                  /* the symbol that counts the trips of the innermost loop, or 0 */
  const lo_poly *rows_ahead; /* from a step's rows to those that come next */
  lo_induction *inductions;
  int induction_count;
} lo_block_writer;

/* An iteration, or as many as there are lanes. */
typedef struct lo_spot {
  lo_call start, call; /* the counters at the start of its row, and its own */
  int lane_loop;       /* whose counts the lanes are, or -1 */
  int lane_symbol;     /* by how much that count is past its start */
} lo_spot;

/* block_access.c */
/* The pointer that ACCESS lies a constant away from; -1 for a variable that has no buffer. */
int lo_block_pointer(lo_block_writer *b, const lo_access *access, const lo_spot *spot);
/* Loads of what the block does not store to are made once, and outside the loop if they can be. */
int lo_block_load(lo_block_writer *b, const lo_node *node, const lo_spot *spot, bool is_stored);
void lo_block_store(lo_block_writer *b, const lo_node *node, const lo_spot *spot, int value);
/* POINTER, and STRIDE bytes more for each trip of the innermost loop. */
int lo_advanced(lo_block_writer *b, int pointer, const lo_poly *stride);
/* Fetch a share of what the next rows will need.  ROWS are the first columns of a wide step. */
void lo_prefetch_rows(lo_block_writer *b, const lo_spot *rows);

/* block_step.c.  SPOTS has VECTORS for each row in turn. */
void lo_emit_step(lo_block_writer *b, const lo_spot *spots, int vectors);
/* In the innermost loop: put SPOT's staged values into their buffers, from the register CELL on. */
void lo_stage_values(lo_block_writer *b, const lo_spot *spot, int cell_number);

#endif
