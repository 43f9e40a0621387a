/* The counts that make up the price of an innermost loop. */
#ifndef LOOPOPT_TALLY_H
#define LOOPOPT_TALLY_H

#include "cycles.h"

typedef struct lo_tally {
  const lo_planner *p;
  const lo_plan *kernel;
  const lo_body *body;
  const lo_vector_cycles *cycles;
  lo_scope scope;
  bool as_is, tiled;
  const lo_node **seen;
  int seen_count;

  double arithmetic[2], memory[2]; /* for an iteration of the scalar loop, and of the vector loop */
  double held[2];                  /* registers that are taken throughout */
  double sums, accumulators;       /* the latter in vectors */
  double dividing;                 /* the part of the scalar arithmetic that the divider does */
  int widest_access;
  /* Of the statement that is being counted: the condition that its vector code tests, or -1. */
  int guard;
  const lo_narrow_sum *narrow_sum; /* likewise; or NULL */
  bool has_narrow_sum;
  int mask_tests;
  double branches, tests; /* of an iteration in scalars */
  bool visits;            /* some store has no mask, and goes through the lanes that are true */
  lo_price price;
  lo_needs needs;
} lo_tally;

/* cost.c: for all the lanes of node N of the body's statement S, which is no access. */
double lo_vector_operation_cycles(const lo_tally *t, int s, int n);

/* groups.c */
/* How many consecutive elements around NODE's the loop's body loads or stores, as NODE does. */
int lo_group_size(const lo_tally *t, const lo_node *node);
/* Whether the body uses NODE's array as another type too.  Its stores then cannot wait for the rest
   of their group. */
bool lo_is_punned(const lo_tally *t, const lo_node *node);
/* The shuffles for one vector of NODE, which moves by STEP elements and is one of GROUP. */
double lo_regrouping_cycles(const lo_tally *t, const lo_node *node, int64_t step, int group);
/* The compiler computes neighbours that are stored side by side in one vector, even in a scalar
   loop, if their number is a power of two.  This is the share of the
   scalar work that is then left.  With ANYHOW, nothing is taken to stand in its way. */
double lo_share_after_packing(const lo_tally *t, bool anyhow);

/* sum_cycles.c.  The compiler widens each term of a narrow sum instead. */
double lo_narrow_sum_cycles(const lo_tally *t, const lo_narrow_sum *sum, const lo_type *total);
double lo_running_sum_cycles(const lo_tally *t, const lo_type *type);

/* traffic.c */
/* How many different copies jamming makes of something that moves with LOOPS. */
double lo_copies_of(const lo_tally *t, lo_loop_set loops);
/* The bytes that NODE's access moves by in LOOP; a line or more counts as a line. */
int64_t lo_stride_in(const lo_tally *t, const lo_node *node, int loop);
/* NODE, which moves with LOOPS, is the last that has been seen. */
void lo_count_traffic(lo_tally *t, const lo_node *node, lo_loop_set loops);

#endif
