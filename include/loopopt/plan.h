/* A new order for the statements of a nest, and how it is chosen. */
#ifndef LOOPOPT_PLAN_H
#define LOOPOPT_PLAN_H

#include "loopopt/depend.h"
#include "loopopt/selection.h"

enum { LO_MAX_JAMS = 2, LO_MAX_STACK_BYTES = 80 * 1024 };

/* What a plan must be estimated to gain. */
#define LO_LEAST_GAIN 1.25

typedef enum lo_plan_kind {
  LO_PLAN_KERNEL,   /* an innermost loop, or with LOOP -1 statements that run once */
  LO_PLAN_LOOP,     /* the child, for each count of LOOP */
  LO_PLAN_BLOCKS,   /* the child, for each block of SIZE counts of LOOP */
  LO_PLAN_SEQUENCE, /* the children in turn */
  LO_PLAN_PIECE,    /* the child, for only the iterations in WITHIN */
  LO_PLAN_CORE,     /* ... for those at which CUT holds throughout the block of SIZE in LOOP */
  LO_PLAN_FRINGE    /* ... for all the others, and for the statements that CUT does not speak of */
} lo_plan_kind;

typedef struct lo_jam {
  int loop, factor;
} lo_jam;

/* What a kernel's loop takes, in cycles, whatever its length. */
typedef struct lo_price {
  double entry;                       /* for each run of the loop */
  double work, latency, traffic;      /* for a scalar iteration: its instructions, its slowest
                                         recurrence, its cache misses */
  double vector_work, vector_latency; /* likewise for one of LANES iterations in step */
  double combining;                   /* of a reduction's lanes, after each stage */
  int lanes, stages;                  /* the lanes are halved for each further stage */
  int unroll;
  bool whole_steps; /* the last step goes over some iterations again, and leaves none over */
  int strip;        /* the most iterations that one run has, or 0 */
  int streams, streamed_bytes; /* rows that are read side by side, and not again; an iteration's
                                  bytes in each */
  /* The compiler allows no remainder, so any vectors that it makes hold one iteration's stores. */
  bool by_groups;
} lo_price;

enum { LO_MAX_BLOCK_ROWS = 8, LO_MAX_BLOCK_VECTORS = 8, LO_MAX_BLOCK_SUMS = 3 };

/* The cycles of one step of a register block: to start and end it, and for each term. */
typedef struct lo_step_price {
  double entry, term;
} lo_step_price;

/* Sums that do not depend on each other stay in registers while their loops run innermost.  A step
   takes ROWS counts of one loop, and VECTORS vectors' worth of another.  Either may be -1. */
typedef struct lo_register_block {
  int row_loop, rows;
  int column_loop, vectors;
  lo_loop_set sums; /* in the order of the source; the last is the kernel's own loop */
  int width, depth; /* of the tile that it runs in: its columns and its terms; or 0 */
  /* For each node of each statement, whether it is computed into a buffer for all the columns. */
  const bool *staged[LO_MAX_STATEMENTS];
  int64_t staged_bytes;
  /* Where a lone statement adds several terms: the nodes that have all but the last added. */
  int *phases, phase_count;

  lo_step_price wide, single, scalar; /* with all its vectors, with one, and with one column */
  double staging;                     /* for each term of a step's rows */
} lo_register_block;

typedef struct lo_plan {
  lo_plan_kind kind;
  lo_statement_set statements;
  int loop;
  int64_t size;
  const struct lo_plan **children;
  int child_count;
  lo_domain within;
  const lo_poly *cut; /* a bound on LOOP's counter and on that of CUT_LOOP */
  int cut_loop;
  bool along; /* blocks: buffers have their counts side by side */
  bool once;  /* the statements have only one count of LOOP */
  int shares; /* a piece: among how many the long part of the range is divided; 0 for a sliver */

  /* A kernel.  With jams it stands for their loops too: for each block of their counts, one loop
     runs all the block's copies of the statements.  A block that is not full runs a count at a
     time, and so does the ragged edge where the loop's bounds move with a jammed loop. */
  const int *order;
  int statement_count;
  lo_jam jams[LO_MAX_JAMS];
  int jam_count;
  lo_loop_set ragged; /* the jammed loops that its bounds move with */
  bool vector;
  bool peeled;                 /* it has an iteration or two */
  int lanes, vector_bytes;     /* of a vector loop */
  int unroll;                  /* how many times as many lanes its first stage has */
  bool stalls;                 /* as a vector loop, it would wait for its own stores */
  bool masked;                 /* it is a vector loop that stores under a mask */
  bool aligns;                 /* it runs in scalars until its last store is aligned */
  bool wavefront;              /* the copies of its one jam run as the lanes of vectors */
  int safe_lanes;              /* how many iterations may run in step */
  lo_statement_set reductions; /* in a vector loop: those that keep a partial result in each lane */
  lo_statement_set narrow_sums;   /* of those, the ones that add in narrow lanes */
  lo_statement_set scans;         /* running sums, which come before all that read them */
  const lo_selection *selection;  /* if the vector loop only looks for the iterations that matter */
  const lo_register_block *block; /* or NULL; the kernel stands for all the loops of that */
  lo_graph graph;                 /* the dependences within one run of it */

  lo_price price, single; /* a kernel's; and that of one copy, if it is jammed */
  double cost;            /* estimated cycles for one run */
  unsigned applied;       /* set of lo_transform, here and below */
} lo_plan;

/* A statement in one copy of a jammed loop's body. */
typedef struct lo_jam_copy {
  int statement;
  int offsets[LO_MAX_JAMS]; /* from the first count of the block, for each of the kernel's jams */
} lo_jam_copy;

/* A kernel, or one of the loops that a jammed kernel becomes. */
typedef struct lo_kernel_part {
  const lo_plan *kernel;
  lo_loop_set unrolled; /* the jammed loops whose copies it runs, all for one call */
  bool edge;
  const lo_jam_copy *copies; /* where UNROLLED is not empty: what one call runs, in order */
  int copy_count;
} lo_kernel_part;

/* For each loop that subscripts a variable, how many of its values are kept at once: a power of
   two, or 0 for one. */
typedef struct lo_storage {
  int64_t sizes[LO_MAX_LOOPS];
  lo_loop_set along; /* the loop whose values lie side by side; if none, one that has the most */
} lo_storage;

/* The bytes after each row of a panel that lies ALONG a loop, which spread a column over all the
   sets of a cache. */
enum { LO_PANEL_PADDING = 64 };

/* The cells from one count of LOOP to the next in the buffer of VARIABLE; for -1, all its cells. */
int64_t lo_buffer_step(const lo_array *variable, const lo_storage *storage, int loop);

/* The loops of BLOCK from the outside in, and their number. */
enum { LO_MAX_BLOCK_LOOPS = LO_MAX_BLOCK_SUMS + 2 };
static inline int lo_block_loops(const lo_register_block *block, int *loops) {
  int count = 0;
  if (block->row_loop >= 0)
    loops[count++] = block->row_loop;
  if (block->column_loop >= 0)
    loops[count++] = block->column_loop;
  LO_EACH (loop, block->sums)
    loops[count++] = loop;
  return count;
}

/* What the run-time test asks of the sizes, so that the new nest runs only where it gains. */
typedef struct lo_size_tests {
  lo_poly_list trips;   /* each >= 0: the loops are long enough */
  lo_poly_list extents; /* of the loops around the main work, whose product is its iterations */
  int64_t least_iterations;
  int64_t most_iterations; /* if not 0; unless LONG_ROWS >= 0 */
  const lo_poly *long_rows;
  int64_t
      iterations_per_row; /* that pay for the test's visit to one row of a table; 0 for no limit */
} lo_size_tests;

/* The cycles of both versions at some sizes.  The original's depend on what the compiler makes of
   each of its loops, which is known only when its vectorizer has run. */
typedef struct lo_race {
  double new_nest;
  double scalar[LO_MAX_LOOPS], vector[LO_MAX_LOOPS];
} lo_race;

typedef struct lo_stake {
  lo_race usual, least; /* at the usual sizes, and at the least that pass the test */
  lo_loop_set
      stay_scalar; /* loops whose results would be different if the compiler vectorized them */
  bool ignore_cost;
  bool has_long_body;
} lo_stake;

/* LO_LEAST_GAIN, or more. */
double lo_least_gain(const lo_stake *stake);

/* Whether to keep the new nest, given the loops of the original that the compiler has VECTORIZED.
 */
bool lo_still_gains(const lo_stake *stake, lo_loop_set vectorized);

typedef struct lo_choice {
  const lo_nest *source; /* as it was lifted */

  const lo_nest *nest;       /* the statements that PLAN speaks of */
  const lo_plan *plan;       /* NULL if the nest is best left alone */
  lo_reason reason;          /* ... and why */
  const lo_storage *storage; /* for each array */
  unsigned applied;
  lo_size_tests sizes;
  lo_stake stake;
  double gain;      /* if the compiler vectorizes only what it is sure to */
  const char *flaw; /* what the checker found wrong with a rewritten nest */
} lo_choice;

typedef struct lo_policy {
  unsigned transforms; /* those allowed */
  bool ignore_cost;
  int64_t buffer_bytes; /* the most that buffers may take; 0 for LO_MAX_STACK_BYTES */
  bool checked;         /* run lo_check_nest after each rewrite */
} lo_policy;

lo_choice lo_choose_plan(const lo_nest *nest, lo_policy policy);

/* The plan of CHOICE, after the statements that it speaks of if those were rewritten. */
void lo_print_choice(FILE *out, const lo_choice *choice);

/* Say in REPORT whether CHOICE runs LOOP's statements in vectors, and if not, why. */
void lo_record_new_loops(const lo_choice *choice, int loop, lo_arena *report_arena,
                         lo_loop_report *report);

/* The nodes of a plan, each before its children. */
typedef struct lo_plan_list {
  const lo_plan **items;
  int count;
} lo_plan_list;
lo_plan_list lo_plan_nodes(lo_arena *arena, const lo_plan *plan);

/* Whether, among these statements, some access (a store, if NODE is one) is at NODE's place in
   every iteration, so that NODE needs no mask. */
bool lo_place_is_always_used(const lo_statement *statements, int count, const lo_node *node);

#endif
