/* Dependences between the statements of a nest, their cycles, and the verdicts that follow. */
#ifndef LOOPOPT_DEPEND_H
#define LOOPOPT_DEPEND_H

#include "loopopt/nest.h"

/* Some run of the access SINK comes after a run of SOURCE at the same place. */
typedef struct lo_dependence {
  int from, to;     /* statements */
  int source, sink; /* their nodes */
  lo_dependence_kind kind;
  int carrier; /* the outermost loop in which they are different iterations, or -1 */
  /* The common loops in which the source's iteration can be before, at and after the sink's. */
  lo_loop_set less, equal, greater;
  int64_t distance; /* in iterations of the carrier: at least this */
  bool constant;    /* ... and exactly this */
  lo_reason doubt;  /* why it is only assumed; none if it is proved */
} lo_dependence;

typedef struct lo_graph {
  lo_dependence *items;
  int count;
} lo_graph;

typedef struct lo_graph_scope {
  lo_statement_set statements;
  lo_loop_set fixed; /* look only within one iteration of these loops */
  lo_domain within;  /* ... and only at the iterations in here */
  bool as_written;   /* make no use of run-time overlap tests, and trust types as the user may */
} lo_graph_scope;

lo_graph lo_find_dependences(const lo_nest *nest, lo_graph_scope scope);

/* The strongly connected components of the graph on MEMBERS, in topological order with the lowest
   number breaking ties.  Returns their count. */
int lo_components(const lo_statement_set *successors, lo_statement_set members,
                  lo_statement_set *components);

/* If STATEMENT only combines what its node LOAD reads with other values, in one associative way,
   the reason that says whether that may be reordered; otherwise LO_REASON_RECURRENCE. */
lo_reason lo_classify_cycle(const lo_nest *nest, const lo_statement *statement, int load);

/* The statements inside LOOP. */
lo_statement_set lo_statements_in(const lo_nest *nest, int loop);
/* How many iterations of these statements fit a vector; 1 if the target has none. */
int lo_vector_lanes(const lo_nest *nest, lo_statement_set statements);
/* What, other than a dependence, keeps NODE out of a vector loop over LOOP. */
lo_reason lo_vector_obstacle(const lo_nest *nest, const lo_node *node, int loop);

/* The lanes of the narrowest vectors worth using: a shorter distance makes a recurrence. */
int lo_shortest_vector(const lo_nest *nest, lo_statement_set statements);

/* Fill in REPORT's statements, dependences and components for LOOP.  GRAPH holds all the nest's
   dependences as written. */
void lo_judge_loop(const lo_nest *nest, lo_graph graph, int loop, lo_arena *report_arena,
                   lo_loop_report *report);
/* Then, for an innermost loop, its if_scalar.  Returns the call that is to blame, if one is. */
const lo_value *lo_find_cause(const lo_nest *nest, int loop, lo_arena *report_arena,
                              lo_loop_report *report);

#endif
