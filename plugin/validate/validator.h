/* What the validator's checks share. */
#ifndef LOOPOPT_VALIDATOR_H
#define LOOPOPT_VALIDATOR_H

#include "constraints.h"

/* The way from the root to a step.  A failed test has a way for each condition that can be the
   first to fail, so that BOUNDS is all that decides whether an instance takes it. */
typedef struct lo_route {
  const lo_step *step;
  const struct lo_route *outer;
  int depth;
  lo_domain bounds; /* the step's own too, if it is a loop; likewise below */
  lo_loop_set counted;
  uint32_t blocked;
} lo_route;

typedef struct lo_validator {
  const lo_nest *nest;
  const lo_schedule *schedule;
  lo_domain facts;
  lo_constraints *supposed;
  const lo_route **routes; /* to the kernels */
  int route_count;
  struct isl_ctx *isl; /* NULL until it is needed */
  lo_flaw flaw;
} lo_validator;

static inline lo_extent lo_save(const lo_validator *v) {
  return v->supposed->matrix.size;
}

static inline void lo_restore(lo_validator *v, lo_extent saved) {
  v->supposed->matrix.size = saved;
}

/* Record FLAW unless HOLDS.  The first flaw stands. */
static inline void lo_require(lo_validator *v, bool holds, lo_flaw flaw) {
  if (!holds && !v->flaw)
    v->flaw = flaw;
}

/* isl_empty.c: whether nothing meets what is supposed.  Once there is a flaw the answer is yes,
   which ends every search. */
bool lo_plainly_impossible(lo_validator *v);
bool lo_impossible(lo_validator *v);
/* Record FLAW unless it is impossible; then restore SAVED. */
void lo_rule_out(lo_validator *v, lo_extent saved, lo_flaw flaw);
void lo_release_isl(lo_validator *v);

/* isl_routes.c */
void lo_find_routes(lo_validator *v);
/* Whether it is impossible that the first instance, of statement A, runs within the step FROM and
   the second, of B, within TO. */
bool lo_never_between(lo_validator *v, int a, const lo_step *from, int b, const lo_step *to);

/* isl_instances.c, isl_order.c, isl_storage.c */
void lo_check_instances(lo_validator *v);
void lo_check_order(lo_validator *v);
void lo_check_storage(lo_validator *v, int array, const lo_storage *storage);

/* Two accesses at one place, of which the first comes first in the source. */
typedef struct lo_pair {
  int statements[2], nodes[2];
} lo_pair;

/* isl_kernels.c.  The instances of PAIR are supposed to be in one run of the step KERNEL. */
void lo_check_in_kernel(lo_validator *v, const lo_step *kernel, const lo_pair *pair);
void lo_check_reductions(lo_validator *v, const lo_step *kernel);

/* Whether only KERNEL's statements use the variable that ACCESS is to. */
bool lo_is_temporary(const lo_validator *v, const lo_step *kernel, const lo_access *access);

/* isl_blocks.c.  The instances of PAIR are supposed to be in one run of KERNEL's register block. */
void lo_check_in_block(lo_validator *v, const lo_step *kernel, const lo_pair *pair);
/* ROUTE leads to the kernel of a register block.  STORAGE is that of each array. */
void lo_check_block(lo_validator *v, const lo_route *route, const lo_storage *storage);

static inline bool lo_is_access(const lo_node *node) {
  return node->op == LO_OP_LOAD || node->op == LO_OP_STORE;
}

#endif
