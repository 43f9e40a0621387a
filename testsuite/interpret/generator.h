/* What the parts of the generator of regions share. */
#ifndef GENERATOR_H
#define GENERATOR_H

#include "../unit/seeded.h"
#include "builder.h"
#include "sample.h"

/* A region has only a few of these.  With all at once, hardly any would become vector code. */
typedef enum feature {
  WITH_MIXED_TYPES,
  WITH_BRANCHES,
  WITH_REDUCTIONS,
  WITH_NEAR_MISSES, /* of reductions */
  WITH_CARRIED_SCALARS,
  WITH_RECURRENCES, /* through memory */
  WITH_INDEX_VALUES,
  WITH_TRAPS, /* division, square roots and calls */
  WITH_STRIDES,
  WITH_RUN_TIME_STRIDES,
  WITH_INDIRECTION,
  WITH_TRIANGLES,
  WITH_ODD_STEPS,
  WITH_UNROLLING,
  WITH_CURSOR,    /* a pointer that is stepped */
  WITH_FLAGS,     /* arrays and scalars of truth values */
  WITH_SUMS,      /* of small integers, and running ones */
  WITH_SELECTION, /* as the whole body of an innermost loop */
  FEATURE_COUNT
} feature;

/* The builder's variables. */
enum {
  SCALARS = 4,
  VARIABLE_COUNTER = SCALARS,
  VARIABLE_CURSOR = VARIABLE_COUNTER + MAX_LEVELS,
  VARIABLE_SUM,
  VARIABLE_TEMPORARY
};

/* Element  [counter ROW + ROW_OFFSET][STRIDE * counter COLUMN + OFFSET], where the counters are
   given by level, or are -1 for none. */
typedef struct pattern {
  int row, row_offset, column, stride, offset;
  bool run_time_stride, run_time_offset, indirect;
} pattern;

typedef struct place {
  int array, address;
  reference_facts facts;
} place;

typedef struct generator {
  builder b;
  sample *sample;
  bool with[FEATURE_COUNT];
  const lo_type *counter_type, *main_type;
  pattern usual[MAX_ARRAYS]; /* how each array is mostly accessed */
  lo_op reductions[SCALARS]; /* how each scalar is accumulated, or none if it is used freely */

  int depth; /* the loops that are open */
  int counters[MAX_LEVELS], steps[MAX_LEVELS];
  int copy; /* in a body that is unrolled by hand, what to add to the innermost counter */
} generator;

static inline bool one_in(int count) {
  return below(count) == 0;
}

#define PICK(...) ((const int[]){__VA_ARGS__}[below(sizeof((int[]){__VA_ARGS__}) / sizeof(int))])

/* random_sample.c */
const lo_type *random_type(const generator *g);

/* random_places.c */
int counter_at(generator *g, int level);
int bound_at(generator *g, int level);
int random_array(const generator *g, bool written);
pattern random_pattern(const generator *g);
/* The array's usual pattern, or something like it. */
pattern pattern_for(const generator *g, int array);
place place_at(generator *g, int array, pattern p);
int load_from(generator *g, place at);
void store_to(generator *g, place at, int value);

/* random_values.c */
int random_invariant(generator *g, const lo_type *type);
int random_value(generator *g, const lo_type *type, int depth);
int random_condition(generator *g, int depth);
int convert(generator *g, const lo_type *type, int value);
/* X OP Y, mostly in a way that cannot overflow. */
int combine(generator *g, lo_op op, int x, int y);
/* An operation by which TYPE can be accumulated, and a term to accumulate by it. */
lo_op random_reduction(const lo_type *type);
int random_term(generator *g, lo_op op, const lo_type *type);

/* random_selections.c */
void add_selection(generator *g);

/* random_loops.c */
void add_random_nest(generator *g);
void add_product_nest(generator *g);

#endif
