/* A loop nest as the compiler has it: blocks of values in loop-closed SSA form.  The adapter copies
   it out, and the lifter turns it into the model of nest.h. */
#ifndef LOOPOPT_REGION_H
#define LOOPOPT_REGION_H

#include <stdio.h>

#include "loopopt/ops.h"
#include "loopopt/report.h"

enum { LO_MAX_DEPTH = 8, LO_MAX_VALUES = 4000, LO_MAX_OPERANDS = 6, LO_INTEGER_SIZES = 4 };

typedef enum lo_type_kind {
  LO_TYPE_INTEGER,
  LO_TYPE_POINTER,
  LO_TYPE_REAL,
  LO_TYPE_BOOLEAN,
  LO_TYPE_OTHER
} lo_type_kind;

/* Types that need no conversion between them are one object. */
typedef struct lo_type {
  lo_type_kind kind;
  int bits, size;
  bool is_signed;
  bool wraps;                  /* overflow is defined */
  bool vectorizable, maskable; /* has vectors; has masked vector loads and stores */
  bool shuffles,
      shifts_lanes; /* its lanes can be put in any order; shifted each by its own amount */
  const struct lo_type *wrapping; /* the unsigned integer type of the same width */
  void *handle;

  /* Only in generated code.  A vector has the kind, bits, size and sign of its ELEMENT.  A mask is
     a vector of kind BOOLEAN, whose element is the signed integer as wide as what it selects. */
  int lanes; /* 0 for a scalar */
  const struct lo_type *element;
} lo_type;

/* For dumps.  A type reads as i32, u8, f64, ptr or bool; a vector as f32x8, and a mask as m32x8. */
const char *lo_op_name(lo_op op);
void lo_print_type(FILE *out, const lo_type *type);

/* What an operation is, where its lo_op does not say. */
typedef enum lo_meaning {
  LO_MEANS_NO_MORE,
  LO_MEANS_QUOTIENT, /* of integers, rounded down if neither is negative */
  LO_MEANS_REMAINDER,
  LO_MEANS_ABSOLUTE,
  LO_MEANS_LEAST, /* fmin and fmax, which may give either zero */
  LO_MEANS_GREATEST,
  LO_MEANS_OR_UNORDERED /* a comparison that holds for a NaN */
} lo_meaning;

typedef struct lo_value {
  lo_op op;
  const lo_type *type; /* of a store: what it stores */
  int block;           /* -1 outside the nest, where arithmetic is given so as to be seen through */
  int *args;           /* of a PHI: one for each predecessor */
  int arg_count;
  int64_t constant; /* an integer constant, sign-extended */
  int64_t member;   /* a load or store: which member array it is in, or 0 */
  int64_t extent;   /* the address of an object: its size, if all of it can be read */
  int64_t typing;   /* a load or store: equal for those with the same alias set and alignment */
  bool may_trap;    /* or have undefined overflow */
  bool vectorizable;
  int extra_steps;     /* the instructions that it takes in vectors, beyond one */
  bool sets_errno;     /* a call that must be made even if its value is not needed; in any order */
  bool has_simd_clone; /* a call of which the compiler may use a vector version, which rounds
                          otherwise */
  bool rare;           /* a call that is made only to report an error */
  bool ours;           /* the source does not compute it: it helps to avoid a call */
  lo_meaning meaning;
  const struct lo_iteration *iteration; /* a call that stands for an inner loop */
  bool ordinary;                        /* a real constant that is zero or normal */
  bool nonzero;                         /* a constant of any type that is not zero */
  int code;                             /* the compiler's own operation, for repeating it */
  void *handle;                         /* the compiler's operand, reference or call */
  const char *name;                     /* the user's, or NULL */
  lo_position position;
} lo_value;

typedef struct lo_region_block {
  int loop;
  int first, end; /* its values, PHIs first */
  int *predecessors;
  int predecessor_count; /* a header has two: the entry (-1 for the nest's), then the latch */
  int condition;         /* the value branched on, or -1 */
  int successors[2];     /* if true, if false; the block after the nest is block_count - 1 */
  /* Its statements were not copied, so the copy is right only while it is not entered.  It has no
     values, and what it passes to a PHI means nothing.  Every block that it dominates is barred. */
  bool barred;
} lo_region_block;

typedef struct lo_region_loop {
  int parent;        /* -1 for loop 0 */
  int header, latch; /* the first and the last of its blocks */
  int exit; /* the block that counts it and leaves it; other ways out are assumed not to be taken */
  int64_t max_trips; /* an estimate from array sizes or a profile, or 0 */
  bool independent;  /* the user vouches that only proved dependences exist */
  const char *index; /* the user's name for its counter, or NULL */
  int line;
} lo_region_loop;

typedef enum lo_alias {
  LO_ALIAS_NEVER,
  LO_ALIAS_BY_TYPE, /* distinct by their types: neither reads what the other wrote */
  LO_ALIAS_MAYBE
} lo_alias;

/* Which table of costs applies. */
typedef enum lo_isa { LO_ISA_SSE2, LO_ISA_SSE4, LO_ISA_AVX, LO_ISA_AVX512, LO_ISA_NEON } lo_isa;

enum { LO_LEAST_VECTOR_BYTES = 16, LO_MOST_VECTOR_BYTES = 64 };

typedef struct lo_target {
  lo_isa isa;
  /* The function with the loop is built for a lesser instruction set, so new code runs only where
     the processor is found to have ISA.  The original has these. */
  bool dispatched;
  lo_isa original_isa;
  int original_vector_bytes;
  int vector_bytes, vector_registers;
  int mixed_vector_bytes; /* the widest vectors with integers and conversions too, or 0 */
  int l1_bytes, l2_bytes, line_bytes;
  int alias_checks;      /* how many run-time overlap tests the compiler's vectorizer would make */
  bool may_reassociate;  /* floating point */
  bool finite_math;      /* no NaN, and the sign of zero does not matter */
  bool jams;             /* the compiler unrolls and jams by itself */
  bool slow_masks;       /* a masked store may take longer than storing its lanes one by one */
  bool cheap_cost_model; /* the vectorizer takes only loops that need no test and no remainder */
} lo_target;

/* Blocks are in topological order, back edges aside, with each loop's blocks together.  The last
   block lies after the nest and holds a PHI for each value that is used there.  Loops are in
   preorder.  Values are in the order of their blocks, and operands precede all users but PHIs. */
typedef struct lo_region {
  lo_value *values;
  int value_count;
  lo_region_block *blocks;
  int block_count;
  lo_region_loop *loops;
  int loop_count;
  const lo_type *index_type, *boolean_type, *pointer_type; /* index: signed, as wide as a pointer */
  const lo_type
      *integer_types[LO_INTEGER_SIZES][2]; /* by the logarithm of the size; unsigned first */
  lo_target target;
  const struct lo_leap *leap; /* that this is the counted loop of, or NULL */
  unsigned transforms;        /* those that the lifter may use, as a set of lo_transform */
  unsigned applied;           /* those that went into this copy */
  /* Whether two loads or stores can touch the same memory, in any two iterations. */
  lo_alias (*alias)(const struct lo_region *region, const lo_value *a, const lo_value *b);
  void *handle;
} lo_region;

#endif
