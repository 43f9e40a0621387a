/* A new order for the statements of a nest, and how it is chosen. */
#ifndef LOOPOPT_PLAN_H
#define LOOPOPT_PLAN_H

#include "loopopt/depend.h"

enum { LO_MAX_JAMS = 2, LO_MAX_STACK_BYTES = 64 * 1024 };

/* What a plan must be estimated to gain. */
#define LO_LEAST_GAIN 1.25

typedef enum lo_plan_kind {
  LO_PLAN_KERNEL,   /* an innermost loop, or with LOOP -1 statements that run once */
  LO_PLAN_LOOP,     /* the child, for each count of LOOP */
  LO_PLAN_BLOCKS,   /* the child, for each block of SIZE counts of LOOP */
  LO_PLAN_SEQUENCE, /* the children in turn */
  LO_PLAN_PIECE     /* the child, for only the iterations in WITHIN */
} lo_plan_kind;

typedef struct lo_jam {
  int loop, factor;
} lo_jam;

typedef struct lo_plan {
  lo_plan_kind kind;
  lo_statement_set statements;
  int loop;
  int64_t size;
  const struct lo_plan **children;
  int child_count;
  lo_domain within;

  /* A kernel.  With jams it stands for their loops too: for each block of their counts, one loop
     runs all the block's copies of the statements.  A block that is not full runs a count at a
     time, and so does the ragged edge where the loop's bounds move with a jammed loop. */
  const int *order;
  int statement_count;
  lo_jam jams[LO_MAX_JAMS];
  int jam_count;
  lo_loop_set ragged; /* the jammed loops that its bounds move with */
  bool vector;
  bool peeled;                 /* it has an iteration or two */
  bool stalls;                 /* as a vector loop, it would wait for its own stores */
  bool masked;                 /* it is a vector loop that stores under a mask */
  int safe_lanes;              /* how many iterations may run in step */
  lo_statement_set reductions; /* in a vector loop: those that keep a partial result in each lane */
  lo_graph graph;              /* the dependences within one run of it */

  double cost;      /* estimated cycles for one run */
  unsigned applied; /* set of lo_transform, here and below */
} lo_plan;

/* A statement in one copy of a jammed loop's body. */
typedef struct lo_jam_copy {
  int statement;
  int offsets[LO_MAX_JAMS]; /* from the first count of the block, for each of the kernel's jams */
} lo_jam_copy;

/* A kernel, or one of the loops that a jammed kernel becomes. */
typedef struct lo_kernel_part {
  const lo_plan *kernel;
  lo_loop_set unrolled; /* the jammed loops whose copies it runs, all for one call */
  bool edge;
  const lo_jam_copy *copies; /* where UNROLLED is not empty: what one call runs, in order */
  int copy_count;
} lo_kernel_part;

/* For each loop that subscripts a variable, how many of its values are kept at once: a power of
   two, or 0 for one. */
typedef struct lo_storage {
  int64_t sizes[LO_MAX_LOOPS];
} lo_storage;

typedef struct lo_choice {
  const lo_nest *source;     /* as it was lifted */
  const lo_nest *nest;       /* the statements that PLAN speaks of */
  const lo_plan *plan;       /* NULL if the nest is best left alone */
  lo_reason reason;          /* ... and why */
  const lo_storage *storage; /* for each array */
  unsigned applied;
  double gain;
  const char
      *flaw; /* what the checker found wrong with a rewritten nest, which is then left alone */
} lo_choice;

typedef struct lo_policy {
  unsigned transforms; /* those allowed */
  bool ignore_cost;
  lo_loop_set scalar_loops; /* not to be planned as vector loops */
  bool checked;             /* run lo_check_nest after each rewrite */
} lo_policy;

lo_choice lo_choose_plan(const lo_nest *nest, lo_policy policy);

/* The plan of CHOICE, after the statements that it speaks of if those were rewritten. */
void lo_print_choice(FILE *out, const lo_choice *choice);

/* Bring the if_scalar of the innermost loop LOOP up to date with what CHOICE makes of it. */
void lo_revise_cause(const lo_choice *choice, int loop, lo_arena *report_arena,
                     lo_loop_report *report);

/* The nodes of a plan, each before its children. */
typedef struct lo_plan_list {
  const lo_plan **items;
  int count;
} lo_plan_list;
lo_plan_list lo_plan_nodes(lo_arena *arena, const lo_plan *plan);

/* Whether, among these statements, some access (a store, if NODE is one) is at NODE's place in
   every iteration, so that NODE needs no mask. */
bool lo_place_is_always_used(const lo_statement *statements, int count, const lo_node *node);

#endif
