/* Build a region from structured code, in the form that GCC gives it: rotated loops with an empty
   latch, loop-closed SSA, equal operations made once, and integer invariants outside the nest. */
#ifndef BUILDER_H
#define BUILDER_H

#include "machine.h"

enum { MAX_VARIABLES = 12 };

typedef struct type_set {
  lo_type integers[LO_INTEGER_SIZES][2], reals[2], pointer, boolean;
} type_set;

typedef struct builder {
  lo_arena *arena;
  lo_region *region;
  type_set *types;
  bool trapping_math;
  int variables[MAX_VARIABLES];    /* the value that each has now, or -1; PHIs are made for them */
  int *available, available_count; /* the values inside the nest that may be used here */
  int loop;
} builder;

/* An IF or a loop that has been opened. */
typedef struct construct {
  int block;     /* that branches, or the header */
  int first_arm; /* the last block of the first arm, once the second is open; or -1 */
  int variables[MAX_VARIABLES]; /* on the way that goes round the open arm; in a loop, the PHIs */
  int available_count;
} construct;

/* With no target, no alias oracle and no type that has vectors. */
builder start_region(lo_arena *arena);
const lo_type *type_of_value(const builder *b, int value);

int add_input(builder *b, const lo_type *type, int input);
/* VALUE must be exact in TYPE. */
int add_real(builder *b, const lo_type *type, double value);
int add_constant(builder *b, const lo_type *type, int64_t value);
/* Operands that it does not have are -1. */
int add_operation(builder *b, lo_op op, int code, const lo_type *type, int x, int y, int z);
/* The type is that of X, or the truth type for a comparison.  Y may be -1. */
int add_simple(builder *b, lo_op op, int x, int y);
int add_conversion(builder *b, const lo_type *type, int x);
int add_select(builder *b, int condition, int yes, int no);
/* The address of element SUBSCRIPT. */
int add_element(builder *b, int pointer, const lo_type *element, int subscript);
/* A load if STORED is -1. */
int add_access(builder *b, const lo_type *type, int address, int stored, reference_facts facts);

construct open_if(builder *b, int condition);
void open_else(builder *b, construct *branch);
void close_if(builder *b, const construct *branch);
construct open_loop(builder *b);
/* The loop goes round again while the value AGAIN is true. */
void close_loop(builder *b, const construct *loop, int again);

/* Remove the PHIs that choose nothing and the values that nothing needs.  The variables that are
   not -1 are used after the nest.  Returns each value's new number, or -1. */
const int *prune_region(builder *b);

#endif
