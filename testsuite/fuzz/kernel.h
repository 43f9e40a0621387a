/* What a generated kernel and its harness tell the driver, and what they are given. */
#ifndef LOOPOPT_FUZZ_KERNEL_H
#define LOOPOPT_FUZZ_KERNEL_H

enum { LO_MAX_ARRAYS = 20, LO_MAX_RANK = 4, LO_SIZES = 5, LO_FACTORS = 3, LO_MAX_RESULTS = 16 };
/* Settings follow the sizes, and do not add to the work. */
enum {
  LO_FLAG = LO_SIZES,
  LO_MODE,
  LO_STRIDE,
  LO_PERIOD,
  LO_MASK,
  LO_FEW,
  LO_FAR,
  LO_SIZES_AND_SETTINGS
};
enum { LO_INDIRECT_LIMIT = 64 }; /* the elements of an LO_INDEX array are below this */

typedef enum lo_element {
  LO_FLOAT,
  LO_DOUBLE,
  LO_UCHAR,
  LO_SHORT,
  LO_INT,
  LO_UNSIGNED,
  LO_ULONG,
  LO_SCHAR,
  LO_USHORT,
  LO_INDEX
} lo_element;

/* An LO_RING array has 2^32 elements, and one dimension.  Its second extent is an offset that the
   kernel adds to each subscript, modulo 2^32.  A kernel has at most one. */
typedef enum lo_layout { LO_FLAT, LO_VLA, LO_ROWS, LO_GLOBAL, LO_RING } lo_layout;

/* With LO_ORDINARY no NaN or infinity is given or may arise, zeros of both signs are equal, and
   flags are not compared.  LO_EXACT adds that all numbers are small and nothing is rounded. */
typedef enum lo_values { LO_ANY, LO_ORDINARY, LO_EXACT } lo_values;

typedef struct lo_array {
  const char *name;
  lo_element element;
  int fields; /* elements in each struct; 1 for a plain array */
  lo_layout layout;
  int exclusive; /* restrict: nothing may overlap it */
  void *global;
  int rank;
  int extents[LO_MAX_RANK]; /* positive: fixed; 0: the driver's choice; -1-k: equal to size k */
} lo_array;

typedef struct lo_results {
  double real[LO_MAX_RESULTS];
  unsigned long whole[LO_MAX_RESULTS];
  unsigned long returned; /* from inside a loop */
  unsigned long notes;    /* a hash of the calls of lo_note */
} lo_results;

typedef struct lo_arguments {
  long sizes[LO_SIZES_AND_SETTINGS];
  double factors[LO_FACTORS];
  void *arrays[LO_MAX_ARRAYS];
  long extents[LO_MAX_ARRAYS][LO_MAX_RANK];
  int *bound; /* holds size 0 */
  lo_results *results;
} lo_arguments;

typedef struct lo_kernel {
  const char *name;
  unsigned long seed;
  void (*reference)(void), (*candidate)(void); /* CANDIDATE is null where it was not compiled */
  void (*call)(void (*function)(void), const lo_arguments *);
  void (*probe)(const long *sizes); /* runs the loops alone, calling lo_touch and lo_require */
  int powers[LO_SIZES];             /* the work grows as each size to this power */
  int fixed[LO_SIZES_AND_SETTINGS]; /* a size that is a constant in the source, or 0 */
  int is_signed;                    /* sizes and strides may be negative */
  int bound_may_alias;              /* BOUND may point into an array, or to errno */
  int searches;                     /* it leaves a loop on a test of an element */
  int endless;                      /* a loop has no bound, and stops at a zero */
  lo_values values;
  int array_count;
  lo_array arrays[LO_MAX_ARRAYS];
} lo_kernel;

/* From the harness. */
extern const lo_kernel *const lo_kernels[]; /* ends with a null */
extern const int lo_math_sets_errno;

/* For probes: a subscript that the kernel may use, and a condition for the sizes to be valid. */
void lo_touch(int array, int dimension, long subscript);
void lo_require(int condition);
long lo_natural(long value); /* VALUE, which is required not to be negative */

/* For kernels: a call that the compiler knows nothing about. */
void lo_note(long value);
/* Another, which calls the kernel again, down to some depth. */
void lo_recur(void);

#endif
