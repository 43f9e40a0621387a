/* What loopopt found and did, as plain data.  The passes fill it in; the writers print it. */
#ifndef LOOPOPT_REPORT_H
#define LOOPOPT_REPORT_H

#include <stdbool.h>
#include <stdint.h>

#include "loopopt/arena.h"

typedef enum lo_reason {
  LO_REASON_NONE,
#define REASON(id, name, wording, remedy) LO_REASON_##id,
#include "loopopt/reasons.def"
#undef REASON
  LO_REASON_COUNT
} lo_reason;

typedef enum lo_transform {
#define TRANSFORM(id, name, wording) LO_TRANSFORM_##id,
#include "loopopt/transforms.def"
#undef TRANSFORM
  LO_TRANSFORM_COUNT
} lo_transform;

#define LO_TRANSFORM_BIT(id) (1U << LO_TRANSFORM_##id)

/* A place in the user's source.  FILE is NULL where none is known. */
typedef struct lo_position {
  const char *file;
  int line, column;
  uint64_t handle; /* the compiler's own location */
  bool in_system_header;
} lo_position;

typedef struct lo_statement_report {
  lo_position *positions; /* at least one; more where assignments were merged */
  int position_count;
  const char *text; /* as the user wrote it, or NULL; added for the writers */
} lo_statement_report;

typedef enum lo_dependence_kind {
  LO_DEPENDENCE_TRUE,
  LO_DEPENDENCE_ANTI,
  LO_DEPENDENCE_OUTPUT,
  LO_DEPENDENCE_CONTROL
} lo_dependence_kind;

/* One end of a dependence. */
typedef struct lo_reference_report {
  int statement; /* index into the loop's statements */
  lo_position position;
  const char *name; /* the user's name for the array, pointer or variable, or NULL */
  const char *text; /* as the user wrote it, or NULL; added for the writers */
} lo_reference_report;

typedef struct lo_dependence_report {
  lo_reference_report from, to;
  lo_dependence_kind kind;
  bool scalar;       /* through a variable or an unnamed value, not through memory */
  int carrier;       /* depth of the loop that carries it; 0 within one iteration */
  bool has_distance; /* in iterations of the loop being reported */
  int64_t distance;
  const char *directions; /* one of < = > * for each common loop, from the reported one inwards */
  bool proved;
  lo_reason doubt; /* why it is only assumed */
} lo_dependence_report;

typedef enum lo_verdict {
  LO_VERDICT_VECTOR,
  LO_VERDICT_SEQUENTIAL,
  LO_VERDICT_REDUCTION, /* vector, once the partial results are combined */
  LO_VERDICT_ASSUMED    /* vector, but for a dependence that is only assumed */
} lo_verdict;

typedef struct lo_component_report {
  int *statements;
  int statement_count;
  lo_verdict verdict;
  lo_reason reason;
} lo_component_report;

typedef enum lo_vectorized {
  LO_VECTORIZED_UNKNOWN,
  LO_VECTORIZED_NO,
  LO_VECTORIZED_PARTLY,
  LO_VECTORIZED_YES
} lo_vectorized;

/* A loop whose fate in GCC's vectorizer decides `vectorized`. */
typedef struct lo_watched_loop {
  int number;
  uint64_t place; /* the compiler's location, which its copies share */
} lo_watched_loop;

/* A reason with what it concerns. */
typedef struct lo_cause {
  lo_reason reason;
  const char *detail;
  lo_position position;
  const char *wording; /* for this loop; NULL where the reason's own, with DETAIL, will do */
  const char *remedy;  /* NULL where none is known to work */
  bool alone;          /* nothing else was found to stand in the way */
} lo_cause;

/* New code for a nest. */
typedef struct lo_kernel_report {
  const char *isa;  /* "sse2", "sse4.1", "avx", "avx2", "avx512" or "neon" */
  bool dispatched;  /* it runs only on processors that have ISA, and the original on the others */
  int lanes;        /* the most iterations that one of its vectors holds; 0 if it is scalar */
  int vector_bytes; /* in its costliest vector loop */
  double gain;      /* estimated */
} lo_kernel_report;

typedef struct lo_loop_report {
  int number; /* GCC's number for the loop */
  lo_position position;
  int first_line, last_line; /* of its statements, in that file */
  const char *written_in;    /* the function, if the loop was inlined from another; or NULL */
  int depth;                 /* 1 for an outermost loop */
  bool innermost;
  const char *index; /* the user's name for the loop's counter, or NULL */
  double weight;     /* how often the body runs: from the profile, or estimated for one call */
  bool profiled;
  const char *text; /* "for (...)" as the user wrote it, or NULL; added for the writers */

  /* Empty where the loop could not be analysed.  Statements are S1...Sn in source order, those of
     inner loops included; components are in topological order. */
  lo_statement_report *statements;
  int statement_count;
  lo_dependence_report *dependences;
  int dependence_count;
  lo_component_report *components;
  int component_count;

  unsigned applied;   /* set of lo_transform, on every loop of a restructured nest */
  const char **after; /* outline of the new nest, a line each; on its outermost loop only */
  int after_count;
  const char **tests; /* what is tested at run time, in the user's words; likewise */
  int test_count;
  lo_kernel_report *kernels; /* one for each instruction set; likewise */
  int kernel_count;

  lo_reason reason;   /* why the loop was left as it is */
  const char *detail; /* completes the wording (the function called, the option), or NULL */
  lo_position reason_position;
  const char *wording, *remedy; /* as in lo_cause */
  lo_cause if_scalar; /* replaces `reason` in an innermost loop that GCC then leaves scalar */
  lo_reason replaced; /* ... which is then kept here */

  uint64_t place; /* the compiler's location, which its copies share; 0 if it is not watched */
  lo_vectorized vectorized;
  int vector_bytes;     /* of its widest vectors, or 0 */
  int64_t most_trips;   /* where a bound on them is known, or 0 */
  const char **caveats; /* what the outcome alone would hide */
  int caveat_count;
  bool versions_differ; /* GCC made several loops of it, and vectorized only some */
} lo_loop_report;

typedef struct lo_stats {
  int preheaders, constants, branches_folded, dead_removed, hoisted, reused, reciprocals;
  int irreducible, mismatches, restructured, plans_rejected;
} lo_stats;

typedef struct lo_function_report {
  const char *name;
  lo_stats stats;
  lo_loop_report *loops; /* each loop before those inside it */
  int loop_count;
  const char *symbol; /* tells overloads and specialised copies apart */
  lo_position position;
} lo_function_report;

typedef struct lo_unit_report {
  const char *source;
  const char *directory; /* where the compiler ran */
  const char *compiler;
  const char *skipped; /* why the passes could not run, or NULL */
  lo_function_report *functions;
  int function_count;
} lo_unit_report;

typedef enum lo_caveat {
  LO_CAVEAT_FEW_ITERATIONS,
  LO_CAVEAT_SINGLE_LOADS,
  LO_CAVEAT_FUSED,
  LO_CAVEAT_RECURSION
} lo_caveat;

void lo_add_caveat(lo_arena *arena, lo_loop_report *loop, lo_caveat caveat);

/* Make CAUSE the reason of LOOP. */
void lo_set_cause(lo_loop_report *loop, lo_cause cause);

/* The component that is hardest to vectorize, if any is sequential. */
const lo_component_report *lo_sequential_part(const lo_loop_report *loop);

/* The stable names of the JSON report, and the words of the notes.  LO_REASON_NONE has neither. */
const char *lo_reason_name(lo_reason reason);
const char *lo_reason_wording(lo_reason reason);
const char *lo_reason_remedy(lo_reason reason); /* in general; NULL where none is needed */
const char *lo_transform_name(lo_transform transform);
const char *lo_transform_wording(lo_transform transform);
const char *lo_dependence_name(lo_dependence_kind kind);
const char *lo_verdict_name(lo_verdict verdict);
const char *lo_vectorized_name(lo_vectorized vectorized);

/* The fields of lo_stats by number. */
enum { LO_COUNTER_COUNT = sizeof(lo_stats) / sizeof(int) };
const char *lo_counter_name(int counter);
int lo_counter_value(const lo_stats *stats, int counter);

#endif
