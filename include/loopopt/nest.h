/* The model of a loop nest: counted loops, arrays with affine subscripts, statements made of opaque
   operations, and what was assumed to get there.  A single loop is a nest of depth one. */
#ifndef LOOPOPT_NEST_H
#define LOOPOPT_NEST_H

#include <stdio.h>

#include "loopopt/linear.h"
#include "loopopt/region.h"

enum { LO_MAX_STATEMENTS = 64, LO_MAX_REFERENCES = 256, LO_MAX_CONDITIONS = 10 };

/* Rows behind pointers are thought of as this far apart for each byte of their table. */
#define LO_ROW_SPACING (INT64_C(1) << 36)

typedef uint64_t lo_statement_set;
#define LO_STATEMENT_BIT(statement) ((lo_statement_set)1 << (statement))

/* The counter runs from LOWER to UPPER in steps of one. */
typedef struct lo_nest_loop {
  int parent, depth;  /* depth 0 for loop 0 */
  lo_loop_set around; /* itself and the loops that hold it */
  const lo_poly *lower, *upper;
  lo_domain domain;
  bool clipped;       /* DOMAIN has several bounds on one side, so LOWER and UPPER are loose */
  int64_t most_trips; /* if not 0, what another of those bounds limits it to */
  bool joined;        /* it also runs the iterations of its parent, which is left with one */
  int rolled;         /* if not 0, so many counts make one iteration of the source */
  int skew;           /* its counter is ahead of the source's by this many times its parent's */
  bool wrap_assumed;  /* one of its subscripts is affine only because it is tested not to wrap */
} lo_nest_loop;

typedef enum lo_parameter_kind {
  LO_PARAMETER_VALUE,      /* an integer that does not change in the nest */
  LO_PARAMETER_DIFFERENCE, /* the bytes from pointer OTHER to pointer VALUE */
  LO_PARAMETER_QUOTIENT    /* DIVIDEND / DIVISOR, rounded down */
} lo_parameter_kind;

typedef struct lo_parameter {
  lo_parameter_kind kind;
  int value, other;
  const lo_poly *dividend, *divisor;
} lo_parameter;

/* That the value CONDITION is TRUTH; with a CONDITION of -1, nothing. */
typedef struct lo_guard {
  int condition;
  bool truth;
} lo_guard;

/* A load that is taken to give one value throughout the nest, and so is made ahead of it. */
typedef struct lo_early_load {
  int value;
  int after; /* it is safe once this many assumptions have been tested */
  int twin;  /* a value from outside that it must equal, or -1 */
} lo_early_load;

typedef struct lo_poly_list {
  const lo_poly **items;
  int count;
} lo_poly_list;

typedef enum lo_array_kind {
  LO_ARRAY_MEMORY,
  LO_ARRAY_PINNED,   /* the place of an early load */
  LO_ARRAY_VARIABLE, /* a scalar, with a subscript for each loop that gives it a fresh value */
  LO_ARRAY_OUTPUT    /* a value used after the nest */
} lo_array_kind;

/* A load of SIZE bytes, at SCALE times what INDEX holds, plus OFFSET. */
typedef struct lo_indexing {
  const struct lo_access *index;
  int64_t scale, offset;
  int size;
} lo_indexing;

typedef struct lo_array {
  lo_array_kind kind;
  int base; /* memory: the pointer that offsets start from, or -1; an output: its number */
  int load; /* pinned: the value that is loaded early */
  int rank;
  int64_t unit; /* bytes in one step of the last subscript */
  bool written;
  bool bounded; /* it lies from the least of STARTS to before the greatest of ENDS */
  lo_poly_list starts, ends;
  lo_indexing *indexings; /* ... or as far as these reach */
  int indexing_count;
  /* Where the rows are reached through pointers: a load from their table, which is at BASE.  The
     bounds above are then within each row, and these are the offsets in the table. */
  const lo_value *table;
  lo_poly_list first_rows, last_rows;
  int64_t row_step;
  lo_loop_set private_in; /* a variable: the loops that subscript it */
  bool is_panel;          /* a variable that copies part of an array, for all counts of some loop */
  const lo_type *type;    /* a variable's */
  const char *name;
} lo_array;

typedef struct lo_access {
  int array;
  const lo_value *reference; /* in memory: a load or store of the same type and place */
  const lo_poly *offset;     /* in bytes; NULL where the address is computed from data */
  const lo_poly *row; /* with a table: the offset in it, which OFFSET holds LO_ROW_SPACING times */
  bool subscripted;   /* if not, it may be any element */
  const lo_poly *subscripts[LO_MAX_DEPTH];
  int64_t width; /* how many steps of the last subscript it covers */
  bool readable; /* it lies within its object whether or not its condition holds */
} lo_access;

/* For which outcomes of the conditions in a loop's body something runs: a truth table. */
typedef struct lo_paths {
  uint64_t words[(1 << LO_MAX_CONDITIONS) / 64];
} lo_paths;

/* One operation.  A load's operand is its address and a store's are its address and its value;
   the address is -1 unless it is computed from data. */
typedef struct lo_node {
  lo_op op;
  const lo_type *type;
  int args[LO_MAX_OPERANDS]; /* earlier nodes, or -1 */
  int when;                  /* it must have no effect unless this node is true; -1 for always */
  const lo_value *source;    /* what it repeats, or stands for; may be NULL */
  const lo_access *access;
  const lo_poly *poly; /* an index or a test */
  int base;            /* an index that is a pointer: the value that it is an offset from */
  bool exact;          /* an index: it equals POLY, and does not wrap in its type */
  int64_t constant;
  int loop;              /* where it stands in the source; -1 outside every loop */
  lo_domain domain;      /* it has no effect outside this */
  const lo_paths *paths; /* within LOOP, or NULL for all */
  /* Which operation of the source it is, or -1.  Nodes of one origin have the same value within one
     iteration, whichever statements they are in. */
  int origin;
} lo_node;

/* A store with the computation that feeds it, all made at one time.  The last node is the store,
   which is LO_OP_NONE, but keeps its access, if it never happens. */
typedef struct lo_statement {
  lo_node *nodes;
  int node_count;
  int loop;
  lo_domain domain;
  int owner; /* itself, or the statement that it computes a part of */
} lo_statement;

/* How two arrays may overlap. */
typedef enum lo_overlap {
  LO_OVERLAP_NEVER,
  LO_OVERLAP_TYPED,  /* not for the user; for us, only if a run-time test fails */
  LO_OVERLAP_TESTED, /* only if a run-time test fails */
  LO_OVERLAP_UNTESTED_TYPED,
  LO_OVERLAP_UNTESTED
} lo_overlap;

typedef struct lo_nest {
  lo_arena *arena;
  const lo_region *region;
  lo_nest_loop loops[LO_MAX_LOOPS];
  int loop_count;

  lo_parameter *parameters; /* from symbol LO_FIRST_PARAMETER */
  int parameter_count;
  lo_early_load *early_loads;
  int early_load_count;
  int *leaders; /* for each value of the region: an equal one to compute ahead of the nest */
  /* Likewise: when an early load is made, and when a PHI that is computed ahead of the nest takes
     the first of its two operands. */
  lo_guard *guards;
  lo_poly_list assumptions; /* polynomials in the parameters, tested to be >= 0 */
  lo_poly_list in_range;    /* others that are taken to stay well inside the index type */
  lo_domain facts;          /* those of them, and of what is known, that help to prove things */

  lo_array *arrays;
  int array_count;
  const lo_overlap *overlaps; /* see lo_nest_overlap */
  int overlap_count;

  lo_statement *statements; /* in the order of the source */
  int statement_count;
  unsigned applied; /* the transformations that went into lifting it */
  bool renumbered;  /* its loops are not those of the source, though its statements are */
  /* Where conditions or subscripts were taken apart: the nest with them left as they are, if that
     can be lifted.  It is closer to what the compiler sees. */
  const struct lo_nest *plain;
} lo_nest;

/* Why a nest could not be lifted. */
typedef struct lo_refusal {
  lo_reason reason;
  int loop;
} lo_refusal;

/* The model of REGION, or NULL. */
lo_nest *lo_lift(lo_arena *arena, const lo_region *region, lo_refusal *refusal);
/* NEST's region again, on the assumption that the strides which look like it are 1; or NULL. */
lo_nest *lo_lift_with_unit_strides(const lo_nest *nest);

/* The first invariant that NEST breaks, in words; NULL if it keeps them all. */
const char *lo_check_nest(const lo_nest *nest);

void lo_print_nest(FILE *out, const lo_nest *nest);
/* The counter of loop 0 is i0, and the first parameter is p0. */
void lo_print_poly(FILE *out, const lo_poly *poly);
void lo_print_domain(FILE *out, lo_domain domain);

/* A copy to which arrays can be added, and whose statements can be replaced. */
lo_nest *lo_nest_copy(const lo_nest *nest);

/* Have the run-time test of NEST, which is a copy, also ask that BOUND >= 0. */
void lo_add_assumption(lo_nest *nest, const lo_poly *bound);

/* STATEMENT with the tests folded that DOMAIN decides.  Nodes keep their numbers; those no longer
   used become LO_OP_NONE, the store too if it never happens. */
lo_statement lo_statement_within(const lo_nest *nest, const lo_statement *statement,
                                 lo_domain domain);

/* Add NODE to STATEMENT, whose nodes all came this way, and return its number. */
int lo_append_node(const lo_nest *nest, lo_statement *statement, lo_node node);
/* Replace each input I of NODE by NUMBERS[I]. */
void lo_renumber_inputs(lo_node *node, const int *numbers);
/* Turn the nodes that feed no store into LO_OP_NONE. */
void lo_drop_unused_nodes(lo_arena *arena, lo_node *nodes, int count);

lo_loop_set lo_nest_around(const lo_nest *nest, int loop);
lo_overlap lo_nest_overlap(const lo_nest *nest, int a, int b);
/* Whether no store of the nest can reach ARRAY, once the run-time test has passed. */
bool lo_is_read_only(const lo_nest *nest, int array);
/* Whether LOOP holds no other. */
bool lo_is_innermost(const lo_nest *nest, int loop);
/* Whether the run-time test must show that two arrays, or the rows of one, do not overlap. */
bool lo_is_tested_apart(const lo_nest *nest, int a, int b);
/* Add a variable that is fresh in each iteration of LOOP, and return the access to it. */
const lo_access *lo_nest_add_variable(lo_nest *nest, int loop, const lo_type *type,
                                      const char *name);
/* A node with no operands yet. */
lo_node lo_node_make(lo_op op, const lo_type *type, int loop, lo_domain domain);
/* Whether A and B cannot both run in one iteration of the loop that they stand in. */
bool lo_nodes_exclusive(const lo_node *a, const lo_node *b);
/* Whether one of two accesses to an array may be made with the other's alias set and alignment. */
bool lo_same_typing(const lo_access *a, const lo_access *b);
/* Whether A and B are the same place in each iteration, and one can stand for the other. */
bool lo_access_same(const lo_access *a, const lo_access *b);
/* The offset from the row's pointer, or else from the array's base. */
const lo_poly *lo_access_column(const lo_nest *nest, const lo_access *access);
/* The bytes by which the access moves in one count of LOOP; NULL if it is computed from data. */
const lo_poly *lo_access_stride(const lo_nest *nest, const lo_access *access, int loop);
/* Whether that is a constant; if so, which. */
bool lo_has_constant_stride(const lo_nest *nest, const lo_access *access, int loop, int64_t *bytes);
/* The loops whose counters move the access; all if its address is computed from data. */
lo_loop_set lo_access_loops(const lo_nest *nest, const lo_access *access);

/* A node's inputs are its operands and then its condition; each may be -1. */
enum { LO_MAX_INPUTS = LO_MAX_OPERANDS + 1 };

static inline int lo_node_input(const lo_node *node, int i) {
  return i < LO_MAX_OPERANDS ? node->args[i] : node->when;
}

static inline const lo_node *lo_statement_store(const lo_statement *statement) {
  return &statement->nodes[statement->node_count - 1];
}

#endif
