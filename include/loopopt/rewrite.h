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

#endif
