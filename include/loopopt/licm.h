/* Loop-invariant code motion: which statements go to which preheader. */
#ifndef LOOPOPT_LICM_H
#define LOOPOPT_LICM_H

#include "loopopt/ssa.h"

/* What the host knows about a computation. */
typedef struct lo_expression {
  int cost;
  bool address_offset;    /* an address plus a constant, which the access adds for free */
  bool may_overflow;      /* with undefined behaviour; the host can make it wrap instead */
  bool uses_environment;  /* reads the rounding mode or raises floating-point flags */
  bool commutative;       /* in its two operands */
  bool allows_reciprocal; /* a division by its last operand that may become a multiplication */
} lo_expression;

typedef struct lo_licm_host {
  lo_expression (*describe)(const lo_ssa_statement *statement);
  /* Whether two computations are equal if their operands are, and a hash that agrees. */
  bool (*same_operation)(const lo_ssa_statement *first, const lo_ssa_statement *second);
  unsigned (*hash_operation)(const lo_ssa_statement *statement);

  lo_bitset closed_loops; /* nothing leaves these */
  /* How often each block runs and each loop is entered; all zero if that is not known. */
  const double *block_frequency, *entry_frequency;

  bool heuristics;
  int min_cost, max_loop_size;
  bool keep_subscripts; /* later passes need to know that subscripts and bounds do not wrap */
  lo_registers registers, registers_across_calls;
} lo_licm_host;

typedef enum lo_stay {
  LO_STAY_NOT, /* it moves */
  LO_STAY_CLOSED,
  LO_STAY_NO_PREHEADER,
  LO_STAY_MAY_TRAP,
  LO_STAY_ENVIRONMENT,
  LO_STAY_SUBSCRIPT,
  LO_STAY_RARE,
  LO_STAY_CHEAP,
  LO_STAY_ADDRESS,
  LO_STAY_LARGE_LOOP,
  LO_STAY_REGISTERS
} lo_stay;

const char *lo_stay_wording(lo_stay stay);

/* The decision on one invariant computation, or on one division by an invariant. */
typedef struct lo_motion {
  int statement;
  lo_stay stay;
  int loop;         /* it goes to the end of this loop's preheader */
  bool reciprocal;  /* only the reciprocal of its divisor goes there */
  bool speculative; /* it will run at times when it did not */
  int reuses;       /* an earlier motion that has put the same value there, or LO_ABSENT */
} lo_motion;

typedef struct lo_motions {
  lo_motion *items;
  int count;
} lo_motions;

/* The motions are to be made in order, and the host may stop after any of them. */
lo_motions lo_plan_motions(const lo_ssa *ssa, const lo_licm_host *host);

/* For each statement, the outermost loop that cannot be entered without the statement being run,
   and run before any barrier; LO_ABSENT if there is none. */
int *lo_find_certain_loops(const lo_ssa *ssa);

/* Fills in `reuses`, which also takes in a motion that was to stay. */
void lo_share_motions(const lo_ssa *ssa, const lo_licm_host *host, lo_motions motions);

#endif
