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

/* A statement whose iterations may each add to a partial result, in any order. */
typedef struct lo_reduction {
  lo_op op; /* what combines partial results; LO_OP_NONE if it is no such statement */
  int load; /* the node that reads the result so far */
} lo_reduction;

/* Unlike a verdict, this is relied on. */
lo_reduction lo_find_reduction(const lo_nest *nest, const lo_statement *statement);

/* If statement S keeps a sum of integers in its place, the statement that adds to the old sum: S
   itself, or one whose variable S only copies.  Otherwise -1. */
int lo_find_adder(const lo_nest *nest, int s);

enum { LO_MAX_SUM_CONDITIONS = 4 };

/* A sum of integers that grows by SCALE times TERM where all the conditions hold. */
typedef struct lo_narrow_sum {
  int term; /* a node, or -1 for one */
  int64_t scale;
  int conditions[LO_MAX_SUM_CONDITIONS], condition_count;
  bool negated[LO_MAX_SUM_CONDITIONS];
  int size;     /* of the term, or else of the conditions' masks: less than that of the sum */
  bool *needed; /* for each node: whether the term or a condition needs it */
} lo_narrow_sum;

/* NULL if STATEMENT is none. */
const lo_narrow_sum *lo_find_narrow_sum(const lo_nest *nest, const lo_statement *statement);

/* An operation, as far as it matters whether the target has it for vectors. */
typedef struct lo_operation {
  lo_op op;
  const lo_value *source; /* or NULL */
  const lo_type *type, *operands[LO_MAX_OPERANDS];
  bool second_varies; /* from lane to lane */
} lo_operation;

bool lo_has_vector_form(const lo_operation *operation);

static inline bool lo_is_conversion(lo_op op) {
  return op == LO_OP_CONVERT || op == LO_OP_TO_REAL || op == LO_OP_TO_INTEGER;
}

/* Whether NODE is an integer or a truth value that is known; if so, its bits, sign-extended. */
static inline bool lo_is_integer_constant(const lo_node *node, int64_t *value) {
  if (node->op != LO_OP_CONSTANT &&
      (node->op != LO_OP_EXTERNAL || node->source->op != LO_OP_CONSTANT))
    return false;
  *value = node->op == LO_OP_CONSTANT ? node->constant : node->source->constant;
  return true;
}

/* Whether node LOAD, whose address is computed from data, takes the next element in each count. */
bool lo_loads_consecutively(const lo_nest *nest, const lo_statement *statement, int load, int loop);

/* A vector loop only tests whether some lane needs such a call. */
static inline bool lo_is_rare_call(const lo_node *node) {
  return node->op == LO_OP_CALL && node->when >= 0 && node->source->rare;
}

/* How a node is computed in a vector loop: once, in vectors, or for each lane in turn.  The
   address of a vector is computed once, for its first lane. */
typedef enum lo_spread { LO_SPREAD_NONE, LO_SPREAD_VECTOR, LO_SPREAD_LANES } lo_spread;
const lo_spread *lo_find_spreads(const lo_nest *nest, const lo_statement *statement, int loop);

enum { LO_MAX_INTERLEAVE = 4, LO_MAX_TRANSPOSED = 8 };
/* Whether elements STEP apart are shuffled out of whole vectors, or into them. */
bool lo_is_interleaved(const lo_type *type, int64_t step);
/* Whether LANES neighbours in each of LANES rows are loaded as vectors and transposed. */
bool lo_can_transpose(const lo_type *type, int lanes);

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
