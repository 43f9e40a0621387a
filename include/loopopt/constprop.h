/* Sparse conditional constant propagation. */
#ifndef LOOPOPT_CONSTPROP_H
#define LOOPOPT_CONSTPROP_H

#include "loopopt/ssa.h"

typedef enum lo_level { LO_UNDEFINED, LO_CONSTANT, LO_NONCONSTANT } lo_level;

typedef struct lo_cell {
  lo_level level;
  lo_literal constant; /* NULL at the other two levels */
} lo_cell;

/* The host's arithmetic.  CELLS is indexed by value, and all the statement's operands are
   constant. */
typedef struct lo_folder {
  /* The result of a computation, or NULL if it must be left to run time. */
  lo_literal (*fold)(const lo_ssa_statement *statement, const lo_cell *cells);
  /* The block that a branch goes to, or LO_ABSENT likewise. */
  int (*destination)(const lo_ssa_statement *branch, const lo_cell *cells);
  bool (*same)(lo_literal first, lo_literal second);
} lo_folder;

typedef struct lo_constants {
  lo_cell *cells;          /* by value */
  lo_bitset blocks, edges; /* those that can execute */
} lo_constants;

lo_constants lo_propagate_constants(const lo_ssa *ssa, const lo_folder *folder);

#endif
