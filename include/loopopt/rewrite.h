/* Rewrites map a nest to an equivalent nest that gives the planner more freedom.  Each accepts
   whatever the lifter or another rewrite makes, so they compose in any order. */
#ifndef LOOPOPT_REWRITE_H
#define LOOPOPT_REWRITE_H

#include "loopopt/depend.h"

typedef struct lo_rewrite_input {
  const lo_nest *nest;
  lo_graph graph;   /* all its dependences, given the run-time test */
  bool ignore_cost; /* rewrite even where no gain is in sight */
  double (*cycles)(const lo_node *node);
} lo_rewrite_input;

/* What must be wrong with a nest for a rewrite to be of use. */
typedef enum lo_rewrite_need {
  LO_NEED_NOTHING,
  LO_NEED_SCALAR_SOURCE, /* some innermost loop is not a vector loop as it stands */
  LO_NEED_SCALAR_PLAN    /* ... and one is left in the best plan so far */
} lo_rewrite_need;

typedef struct lo_rewrite {
  const char *name;
  lo_transform transform; /* the switch that allows it, and what it is reported as */
  lo_rewrite_need need;
  lo_nest *(*apply)(const lo_rewrite_input *in);
} lo_rewrite;

enum { LO_REWRITE_COUNT = 10 };
extern const lo_rewrite lo_rewrites[LO_REWRITE_COUNT];

/* A new nest, or NULL where REWRITE does not apply.  The input is not changed. */
const lo_nest *lo_apply_rewrite(const lo_rewrite *rewrite, const lo_rewrite_input *in);

/* NEST with innermost loops joined with their parents, or NULL.  This is not in the table, since
   what it gains depends on sizes that the other rewrites are not priced at. */
lo_nest *lo_flatten_loops(const lo_nest *nest);

/* IN's nest with innermost loops skewed by SLACK more than lets their rows be jammed, or NULL.  It
   is not in the table, since only the planner can follow it up. */
lo_nest *lo_skew_loops(const lo_rewrite_input *in, int slack);

/* The loops of a nest whose sweeps have been aligned.  One for each dimension of the grid follows.
 */
enum { LO_TIME_LOOP, LO_SWEEP_LOOP, LO_FIRST_GRID_LOOP, LO_MAX_GRID_RANK = 3 };

typedef struct lo_time_steps {
  const lo_nest *nest; /* NULL if there are none */
  lo_statement_set sweeps[LO_MAX_STATEMENTS];
  int sweep_count, rank;
  int64_t slopes[LO_MAX_GRID_RANK];         /* by how much each step shifts a dimension */
  const lo_poly *extents[LO_MAX_GRID_RANK]; /* of the largest sweep */
} lo_time_steps;

/* If NEST's outermost loop makes steps of a stencil, the nest in which no dependence runs backwards
   in a dimension of the grid.  GRAPH holds all its dependences.  Nor is this in the table. */
lo_time_steps lo_align_sweeps(const lo_nest *nest, lo_graph graph);

#endif
