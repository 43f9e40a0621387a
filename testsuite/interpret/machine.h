/* What the interpreters of a region and of generated code run on: numbers that may be poison,
   arithmetic that notices undefined behaviour, and memory that remembers how it was used. */
#ifndef MACHINE_H
#define MACHINE_H

#include "loopopt/code.h"

enum { MAX_ARRAYS = 8, MAX_EXTERNALS = 32, MAX_OUTPUTS = 8, MAX_BUFFERS = 64, MAX_STRIDES = 4 };
enum { PAGE_BYTES = 256, PAGE_BUCKETS = 1024 };

/* The ways in which a run goes wrong.  The first group stops it; the second is found afterwards. */
typedef enum fault {
  FAULT_MALFORMED,   /* the types, lanes or nesting of the code are wrong */
  FAULT_UNSET,       /* a register is used before it is set */
  FAULT_POISON,      /* bits that could be anything have an effect */
  FAULT_UNDEFINED,   /* arithmetic traps or overflows */
  FAULT_ADDRESS,     /* outside every array and buffer, or misaligned */
  FAULT_UNCOMMITTED, /* a store comes before COMMIT */
  FAULT_ENDLESS,

  FAULT_CONTENTS,
  FAULT_OUTPUT,
  FAULT_EXTRA_WRITE,
  FAULT_MISSING_WRITE,
  FAULT_EXTRA_READ,
  FAULT_EXCEPTION,
  FAULT_COUNT
} fault;

/* A value's `code` is its `op`, or one of these where the compiler has several for one `op`. */
enum {
  CODE_REMAINDER = 1000, /* DIVIDE */
  CODE_UNORDERED,        /* LT to GE: true for a NaN, and quiet */
  CODE_ABSOLUTE,         /* OTHER */
  CODE_LOGARITHM         /* CALL */
};

/* The handle of a value from outside the nest. */
typedef struct external {
  int input;     /* its place among the input's externals, or -1 for a constant */
  uint64_t bits; /* of a real constant */
} external;

/* The handle of a load or store. */
typedef struct reference_facts {
  int array;
  int64_t strides[MAX_STRIDES]; /* in bytes, for each loop in which it is a constant; or 0 */
} reference_facts;

/* An integer is extended to 64 bits as its type says; a truth value or a lane of a mask is 0 or 1.
 */
typedef struct number {
  uint64_t bits;
  bool poison;
  uint64_t origin; /* the address that it was loaded from, or 0 */
} number;

/* What fills memory.  Each kind is less likely than the one before to overflow. */
typedef enum data_kind { DATA_WILD, DATA_SMALL, DATA_TINY, DATA_KINDS } data_kind;

/* Each array has a window of addresses, with its first element at window_origin. */
typedef struct window {
  const lo_type *element;
  int64_t extent;    /* a declared object: this many bytes may always be read */
  int64_t row_bytes; /* if not 0, the origin holds pointers to rows that are so far apart */
} window;

typedef struct input {
  uint64_t externals[MAX_EXTERNALS];
  window windows[MAX_ARRAYS];
  uint64_t seed;
  data_kind data;
} input;

enum {
  MARK_READ = 1,
  MARK_WRITTEN = 2,
  MARK_UPDATED = 4, /* written, and not just with what was loaded from there */
  MARK_GAP = 8,
  MARK_POISON = 16
};

typedef struct page {
  uint64_t address;
  struct page *next_in_bucket, *next;
  uint8_t bytes[PAGE_BYTES], marks[PAGE_BYTES];
} page;

typedef struct machine {
  lo_arena *arena;
  const lo_region *region;
  const input *input;
  bool trapping_math;
  bool is_source; /* it runs the region, where whatever would be poison is undefined */

  page *buckets[PAGE_BUCKETS], *pages;
  int64_t buffer_bytes[MAX_BUFFERS];
  int buffer_count;

  number outputs[MAX_OUTPUTS];
  bool has_output[MAX_OUTPUTS];
  int exceptions;   /* as from fetestexcept */
  bool committed;   /* the new code ran, and not the original */
  int64_t steps;    /* operations so far */
  double summed[2]; /* the magnitudes of all that was added, in float and in double */

  unsigned faults;       /* set of fault */
  const char *complaint; /* about the first */
  int at;                /* the instruction that stopped the run, or -1 */
} machine;

/* memory.c */
machine *new_machine(lo_arena *arena, const lo_region *region, const input *input,
                     bool trapping_math);
void complain(machine *m, fault kind, const char *complaint);
uint64_t window_origin(int array);
/* The array whose window holds ADDRESS, or a number that is no array's. */
uint64_t window_of(uint64_t address);
/* The address of new memory that holds poison. */
uint64_t new_buffer(machine *m, int64_t bytes);
page *page_at(machine *m, uint64_t address);
number load(machine *m, const lo_type *type, uint64_t address);
void store(machine *m, const lo_type *type, uint64_t address, number value);
/* Mark the gaps between the element at ADDRESS and those a short stride away that were accessed. */
void mark_gaps(machine *m, const lo_value *reference, uint64_t address);

/* data.c: the bits of a number that depends only on KEY.  Keys are like addresses. */
uint64_t datum(const lo_target *target, const lo_type *type, data_kind kind, uint64_t key);

/* arithmetic.c.  The types are those of a lane. */
typedef struct operation {
  lo_op op;
  int code; /* 0 if it repeats no value of the region */
  const lo_type *type, *operand_type;
  bool in_vector;
} operation;
uint64_t extend(const lo_type *type, uint64_t bits);
uint64_t real_bits(const lo_type *type, double value);
int operand_count(lo_op op);
/* ARGS has LO_MAX_OPERANDS elements. */
number operate(machine *m, const operation *o, const number *args);

/* run_region.c */
number outside_value(machine *m, const lo_value *value);
void run_region(machine *m);

/* print_region.c */
void print_region(FILE *out, const lo_region *region);

/* check_code.c: whether CODE is well formed, whatever its input. */
bool check_code(machine *m, const lo_code *code);

/* run_code.c: run CODE, which has passed check_code, for at most STEPS.  Sets EXECUTED for each
   instruction that it reaches. */
void run_code(machine *m, const lo_code *code, int64_t steps, bool *executed);

/* compare.c: add to NEW's faults each way in which it differs from the run of the SOURCE. */
void compare_runs(machine *source, machine *new);

/* The type of one lane.  That of a mask is the truth type. */
static inline const lo_type *lane_type(const lo_region *region, const lo_type *type) {
  return !type->lanes ? type : type->kind == LO_TYPE_BOOLEAN ? region->boolean_type : type->element;
}

static inline bool is_comparison(lo_op op) {
  return op >= LO_OP_LT && op <= LO_OP_NE;
}

#endif
