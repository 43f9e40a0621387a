/* A random region with its target and policy, and random inputs for it. */
#ifndef SAMPLE_H
#define SAMPLE_H

#include "machine.h"

enum { MAX_LEVELS = 3, MAX_SCALAR_INPUTS = 12 };

/* The places among an input's externals. */
enum {
  INPUT_BOUND, /* one for each level of loops */
  INPUT_PITCH = INPUT_BOUND + MAX_LEVELS,
  INPUT_STRIDE,
  INPUT_OFFSET,
  INPUT_ARRAY,
  INPUT_SCALAR = INPUT_ARRAY + MAX_ARRAYS
};

typedef enum array_kind {
  ARRAY_POINTER,
  ARRAY_RESTRICT,
  ARRAY_DECLARED, /* an object of known size */
  ARRAY_OF_ROWS   /* a table of pointers */
} array_kind;

typedef struct array {
  array_kind kind;
  const lo_type *element;
  bool written;
  int64_t extent; /* a declared one: its bytes, or 0 */
} array;

typedef struct sample {
  lo_region *region;
  lo_policy policy;
  bool trapping_math, strict_aliasing;
  array arrays[MAX_ARRAYS];
  int array_count;
  int levels;
  int bounds[MAX_LEVELS]; /* those that are constants, or 0 */
  int row_length;         /* likewise */
  int widest_stride;      /* in elements, along a row */
  const lo_type *scalar_types[MAX_SCALAR_INPUTS];
  int scalar_count;
} sample;

/* random_sample.c */
sample *random_sample(lo_arena *arena);
lo_alias alias_of_arrays(const sample *s, int a, int b);

/* random_input.c */
/* Bounds for LEVELS loops, near the edges of vectors and blocks, whose product is not too large. */
void random_bounds(int *bounds, int levels, int most);
/* An input in which no two arrays overlap. */
input random_input(const sample *s);
/* Run the region, with tamer data each time until its behaviour is defined.  NULL if it never is.
 */
machine *run_source(lo_arena *arena, const sample *s, input *in);
/* Make each declared array just large enough for these inputs. */
void fit_declared_arrays(lo_arena *arena, sample *s, input *inputs, int count);
/* Move an array of IN, on which SOURCE ran, next to another or into it.  False if none may go. */
bool move_arrays_together(const sample *s, const machine *source, input *in);

#endif
