/* A plan as the loops that carry it out.  The schedule is built once; the validator proves it
   right, and the emitter copies it node for node.

   Bounds are affine in the parameters and in the symbols of the loops around them.  A loop's symbol
   is a counter of the source, or the number of a block of one. */
#ifndef LOOPOPT_SCHEDULE_H
#define LOOPOPT_SCHEDULE_H

#include "loopopt/plan.h"

enum { LO_MAX_BLOCKINGS = 32 };

/* Block B holds the counts of LOOP from B * SIZE to before (B + 1) * SIZE. */
typedef struct lo_blocking {
  int loop;
  int64_t size;
} lo_blocking;

/* The symbol for the number of a block. */
#define LO_BLOCK_SYMBOL(blocking) (LO_FIRST_SCRATCH + (blocking))

typedef enum lo_step_kind {
  LO_STEP_SEQUENCE, /* the children in turn */
  LO_STEP_IF,       /* the first child if all BOUNDS hold; otherwise the second, if there is one */
  LO_STEP_LOOP,     /* the child, for each value of SYMBOL within BOUNDS, in rising order */
  LO_STEP_KERNEL    /* likewise the copies of PART; or, with no SYMBOL, those once */
} lo_step_kind;

typedef struct lo_step {
  lo_step_kind kind;
  lo_statement_set statements; /* those of all the kernels in it */
  int symbol;                  /* or 0 */
  lo_domain bounds;
  struct lo_step **children;
  int child_count;
  /* It lists its copies even if nothing is unrolled.  The offsets in an unrolled loop are from the
     start of the current block, whose size is the factor of the jam. */
  lo_kernel_part part;
} lo_step;

typedef struct lo_schedule {
  lo_step *root; /* NULL if there would be too many steps, or a loop has no bound */
  lo_blocking blockings[LO_MAX_BLOCKINGS];
  int blocking_count;
} lo_schedule;

/* The loops of CHOICE's plan, for parameters of which FACTS hold. */
lo_schedule lo_schedule_plan(const lo_choice *choice, lo_domain facts);

/* Its number, or -1. */
static inline int lo_find_blocking(const lo_schedule *schedule, int loop, int64_t size) {
  for (int b = 0; b < schedule->blocking_count; b++)
    if (schedule->blockings[b].loop == loop && schedule->blockings[b].size == size)
      return b;
  return -1;
}

/* If STEP is the outermost loop of a register block, its kernel; otherwise NULL. */
static inline const lo_step *lo_block_kernel(const lo_step *step) {
  const lo_step *inner = step;
  while (inner->kind == LO_STEP_LOOP)
    inner = inner->children[0];
  int loops[LO_MAX_BLOCK_LOOPS];
  return inner->kind == LO_STEP_KERNEL && inner->part.kernel->block &&
                 lo_block_loops(inner->part.kernel->block, loops) &&
                 step->symbol == LO_COUNTER(loops[0])
             ? inner
             : NULL;
}

typedef enum lo_flaw {
  LO_FLAW_NONE,
  LO_FLAW_UNDECIDED,    /* the quota ran out */
  LO_FLAW_MALFORMED,    /* it is not a schedule of these statements */
  LO_FLAW_STRAY,        /* a statement runs outside its domain, its block or its kernel's range */
  LO_FLAW_MISSED,       /* an instance of a statement does not run */
  LO_FLAW_REPEATED,     /* ... or runs twice */
  LO_FLAW_ORDER,        /* two accesses that conflict change places */
  LO_FLAW_LANES,        /* ... or would in a vector loop */
  LO_FLAW_REDUCTION,    /* a reduction does not have a fixed place to itself */
  LO_FLAW_MISSING_EDGE, /* a kernel's graph lacks a conflict */
  LO_FLAW_STORAGE       /* two values of a variable are in one cell at once */
} lo_flaw;

/* The first flaw found in SCHEDULE as a way to run CHOICE's nest in its storage.  Needs isl. */
lo_flaw lo_validate(const lo_choice *choice, const lo_schedule *schedule, lo_domain facts);

#endif
