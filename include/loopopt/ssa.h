/* A function in SSA form, reduced to which statement defines and reads which value, and the
   liveness of those values.  What a statement computes is known only to the host. */
#ifndef LOOPOPT_SSA_H
#define LOOPOPT_SSA_H

#include "loopopt/bitset.h"
#include "loopopt/flow.h"

/* One of the host's constants, or NULL. */
typedef void *lo_literal;

typedef enum lo_ssa_kind {
  LO_SSA_PHI,     /* has an operand for each edge into its block, in the same order */
  LO_SSA_COMPUTE, /* its result depends on its operands alone, and it touches no memory */
  LO_SSA_BRANCH,  /* chooses an edge out of its block by its operands alone */
  LO_SSA_OTHER
} lo_ssa_kind;

typedef enum lo_ssa_flag {
  LO_SSA_MAY_TRAP = 1 << 0,
  LO_SSA_BARRIER = 1 << 1, /* can be observed from outside, or may not reach the next statement */
  LO_SSA_CALLS = 1 << 2,   /* runs unknown code, which may use the floating-point environment */
  LO_SSA_PINNED = 1 << 3,  /* must stay as it is */
} lo_ssa_flag;

typedef struct lo_ssa_operand {
  int statement;
  int value;          /* LO_ABSENT only in a PHI */
  lo_literal literal; /* then: the constant, if it is of a kind that is propagated */
  bool in_address;    /* it is part of a memory reference */
} lo_ssa_operand;

typedef struct lo_ssa_statement {
  lo_ssa_kind kind;
  unsigned flags;
  int block, result;
  int first_operand, operand_count;
  void *handle; /* the host's statement */
} lo_ssa_statement;

typedef enum lo_register_class { LO_GENERAL, LO_FLOATING, LO_REGISTER_CLASSES } lo_register_class;

typedef struct lo_ssa_value {
  int definition; /* LO_ABSENT for a parameter, an uninitialized variable or an output of an asm */
  int block;      /* where it is defined */
  bool uninitialized;
  lo_register_class register_class;
  lo_indices uses; /* operands */
} lo_ssa_value;

typedef struct lo_ssa_block {
  int first, end; /* statements, PHIs first */
} lo_ssa_block;

typedef struct lo_ssa {
  const lo_flow *flow;
  lo_ssa_block *blocks;
  lo_ssa_statement *statements;
  lo_ssa_operand *operands;
  lo_ssa_value *values;
  int statement_count, operand_count, value_count;
} lo_ssa;

/* Statements are added block by block in the order of flow->order, so that every definition comes
   before its uses outside PHIs.  Operands go to the newest statement. */
lo_ssa lo_ssa_new(const lo_flow *flow, int value_count);
lo_ssa_statement *lo_ssa_add_statement(lo_ssa *ssa, int block, lo_ssa_kind kind, int result);
lo_ssa_operand *lo_ssa_add_operand(lo_ssa *ssa, int value);

static inline const lo_ssa_operand *lo_ssa_operands(const lo_ssa *ssa, int statement) {
  const lo_ssa_statement *owner = &ssa->statements[statement];
  return owner->operand_count ? &ssa->operands[owner->first_operand] : NULL;
}

/* The PHIs and computations that can be deleted: they cannot trap, and only others like them read
   their results.  In the order of the statements. */
lo_indices lo_dead_statements(const lo_ssa *ssa);

/* The values from which an address or the decision to leave a loop is computed. */
lo_bitset lo_steering_values(const lo_ssa *ssa);

typedef struct lo_registers {
  int count[LO_REGISTER_CLASSES];
} lo_registers;

/* The most values of each class that are live at one point of the loop, or LIMIT if that is less.
   A value counts while it may be read again before the loop is left: the others can wait in
   memory.  WORK has a zeroed element for each block, and is left that way. */
lo_registers lo_loop_pressure(const lo_ssa *ssa, int loop, lo_registers limit, lo_indices *work);

#endif
