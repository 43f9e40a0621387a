/* What the parts of the planner share. */
#ifndef LOOPOPT_PLANNER_H
#define LOOPOPT_PLANNER_H

#include "loopopt/plan.h"

/* Statements that are to be ordered, inside the loops DONE and the blocks of STRIPPED. */
typedef struct lo_scope {
  lo_statement_set statements;
  lo_loop_set done, stripped;
  lo_loop_set along; /* the stripped loops whose strips are long, and consecutive in a buffer */
} lo_scope;

enum { LO_LONG_STRIP = 256, LO_SHORT_STRIP = 8 };

static inline lo_scope lo_narrowed(lo_scope scope, lo_statement_set statements) {
  scope.statements = statements;
  return scope;
}

typedef struct lo_memo {
  lo_scope scope;
  const lo_plan *plan;
  struct lo_memo *next;
} lo_memo;

enum { LO_MEMO_BUCKETS = 64 };

typedef struct lo_planner {
  lo_arena *arena;
  const lo_nest *nest;
  lo_policy policy;
  lo_graph graph;
  lo_statement_set *users; /* of each array */
  double trips[LO_MAX_LOOPS];
  lo_memo *memo[2][LO_MEMO_BUCKETS];
  int work;
  bool exhausted; /* some question came after the work was used up */
  bool blocked;   /* a dependence ruled out some order of loops */
} lo_planner;

/* The search, as it is handed to the parts that it calls. */
typedef const lo_plan *lo_planning(lo_planner *p, lo_scope scope);

/* How the statements of a kernel depend on each other across its iterations. */
typedef struct lo_shape {
  lo_statement_set components[LO_MAX_STATEMENTS];
  int component_count;
  bool forward;             /* every near dependence follows the order of the source */
  bool sequential;          /* some cycle forbids vectors */
  bool stalls;              /* a vector load would straddle a store just made */
  double latency;           /* cycles from one iteration to the next along the slowest recurrence */
  double forwarded_latency; /* ... if the last value stored stays in a register */
  int safe_lanes;
  lo_statement_set reductions;
} lo_shape;

typedef enum lo_pricing {
  LO_PRICE_AS_IS, /* as the compiler would treat the loop by itself */
  LO_PRICE_PLANNED,
  LO_PRICE_TILED
} lo_pricing;

static inline const lo_node *lo_end_of(const lo_planner *p, const lo_dependence *d, bool sink) {
  return &p->nest->statements[sink ? d->to : d->from].nodes[sink ? d->sink : d->source];
}

/* planner.c */
void lo_start_planner(lo_planner *p, const lo_nest *nest, lo_policy policy);
/* The dependences of GRAPH between SCOPE's statements that its loops do not carry.  The result
   may not be changed or added to. */
lo_graph lo_active(const lo_planner *p, lo_graph graph, lo_scope scope);
lo_loop_set lo_remaining(const lo_planner *p, lo_scope scope, int statement);
/* The loops that would need a buffer if ARRAY's users in SCOPE went into different loops. */
lo_loop_set lo_unbuffered(const lo_planner *p, lo_scope scope, int array);
double lo_trips(const lo_planner *p, lo_scope scope, int loop);
/* An estimate of the most counts that LOOP has, or 0. */
int64_t lo_most_trips(const lo_nest *nest, int loop);
bool lo_has_constant_trips(const lo_planner *p, int loop);
/* The interchange bit, if taking LOOP next is one. */
unsigned lo_interchange_for(const lo_planner *p, lo_scope scope, int loop);
lo_plan *lo_wrap(const lo_planner *p, lo_plan_kind kind, int loop, const lo_plan *child);
const lo_plan *lo_in_blocks(const lo_planner *p, int loop, int64_t size, const lo_plan *child);
/* CHILD on one side of the CUT of SHAPE, which has the fields that a core or a fringe needs. */
const lo_plan *lo_on_side(const lo_planner *p, lo_plan_kind side, const lo_plan *shape,
                          const lo_plan *child);
const lo_plan *lo_sequence(const lo_planner *p, const lo_plan **children, int count,
                           unsigned applied);
/* The better of the two.  The challenger must be allowed, and clearly cheaper. */
const lo_plan *lo_better(const lo_planner *p, const lo_plan *holder, const lo_plan *challenger);

/* beam.c */
typedef struct lo_contest {
  lo_policy policy;
  lo_choice best;
  bool blocked;     /* a dependence ruled out some order of loops */
  bool exhausted;   /* the search ran out of work */
  const char *flaw; /* see lo_choice */
} lo_contest;

/* IMPROVABLE says that some innermost loop is not a vector loop as it stands. */
lo_contest lo_plan_rewrites(lo_planner *p, bool improvable);

/* storage.c: NULL if the buffers would not fit the stack. */
lo_storage *lo_assign_storage(const lo_planner *p, const lo_plan *plan);

/* search.c */
const lo_plan *lo_plan_scope(lo_planner *p, lo_scope scope);

/* band.c: SCOPE's statements all have the two or three LOOPS left. */
const lo_plan *lo_plan_band(lo_planner *p, lo_scope scope, lo_loop_set loops);

/* register_block.c: SCOPE's statements as a register block, with the panels that it reads. */
const lo_plan *lo_plan_register_block(lo_planner *p, lo_scope scope, lo_planning *search);
/* The best kernel for a block of this SHAPE, of which the loops and the tile are set, or NULL.  The
   rows and columns of SCOPE are known not to depend on each other. */
lo_plan *lo_block_of(const lo_planner *p, lo_scope scope, lo_register_block shape);
/* Whether SCOPE's statements keep only sums over the loops SUMS, in a way that a block can. */
bool lo_are_plain_sums(const lo_planner *p, lo_scope scope, lo_loop_set sums);

/* block_price.c.  Choose the rows and vectors of KERNEL's BLOCK, and set its prices.  False if it
   does not fit the registers, or has no use for them. */
bool lo_size_block(const lo_planner *p, lo_plan *kernel, lo_register_block *block);

/* Whether STATEMENT loads something a constant before LOAD, and so needs no pointer for that. */
bool lo_has_lower_neighbour(const lo_statement *statement, const lo_node *load);

/* triangle.c: SCOPE's outermost loop in blocks of rows, which do together what they can. */
const lo_plan *lo_plan_triangle(lo_planner *p, lo_scope scope, lo_planning *search);

/* shape.c.  Dependences that span LANES iterations or more do not hold vectors back. */
lo_shape lo_find_shape(const lo_planner *p, lo_statement_set statements, int loop, lo_graph graph,
                       int lanes);
/* Whether a store stays in one place throughout LOOP, which something but its own statement uses.
 */
bool lo_shares_a_fixed_place(const lo_planner *p, lo_graph graph, int loop);
/* The components in topological order, with stores that lie side by side together if they can be.
 */
int lo_order_components(const lo_planner *p, const lo_statement_set *successors,
                        lo_statement_set statements, int loop, lo_statement_set *components);

/* running_sums.c: set KERNEL's scans, and return its graph as it is once those come first. */
lo_graph lo_find_running_sums(const lo_planner *p, lo_plan *kernel);

/* innermost.c */

/* Give KERNEL, whose statements, loop, jams, domain and graph are set, its lanes, order and price.
 */
const lo_plan *lo_make_kernel(const lo_planner *p, lo_scope scope, lo_plan kernel,
                              lo_pricing pricing);
/* One loop, or the part WITHIN of its range. */
typedef struct lo_range {
  lo_planner *p;
  lo_scope scope;
  int loop;
  lo_domain within;
  lo_graph graph;
} lo_range;

/* STATEMENTS in one loop; and all of R's in as many as is best. */
const lo_plan *lo_one_loop(const lo_range *r, lo_statement_set statements);
const lo_plan *lo_plan_range(const lo_range *r);

/* pieces.c */
const lo_plan *lo_plan_innermost(lo_planner *p, lo_scope scope, int loop);

/* estimate.c */
typedef struct lo_sizes {
  double trips[LO_MAX_LOOPS];
  lo_loop_set exact;       /* the others are averages or guesses */
  lo_loop_set short_loops; /* so short that their rows share cache lines */
} lo_sizes;

/* The nest as the compiler would treat it. */
typedef struct lo_original {
  const lo_nest *nest;
  lo_price prices[LO_MAX_LOOPS]; /* of each loop's own statements */
  lo_loop_set innermost;
  lo_loop_set likely, sure; /* the loops that it may vectorize, and those that it will */
  lo_loop_set unrolled;     /* once in vectors, it leaves no loop of these */
} lo_original;

static inline double lo_overlapped(double a, double b) {
  return a > b ? a + b / 4 : b + a / 4;
}

double lo_loop_cycles(const lo_price *price, bool vector, double trips, bool exact, bool cached);
double lo_block_cycles(const lo_plan *kernel, const lo_sizes *sizes);
double lo_plan_cycles(const lo_nest *nest, const lo_plan *plan, const lo_sizes *sizes);
lo_sizes lo_usual_sizes(const lo_planner *p);
lo_race lo_run_race(const lo_original *original, const lo_choice *choice, const lo_sizes *sizes);
double lo_gain(const lo_race *race, lo_loop_set vectorized);

/* original.c */
lo_original lo_price_original(const lo_planner *p);

/* sizes.c: set CHOICE's size tests and the race at the least sizes. */
void lo_find_size_tests(const lo_planner *p, const lo_original *original, lo_loop_set vectorized,
                        lo_choice *choice);

/* The statements of a kernel, with the tests folded that its range decides. */
typedef struct lo_body {
  lo_statement *statements;
  const lo_spread **spreads; /* for each; NULL outside a loop */
  int count;
  int narrowest;    /* the least size of a value in vectors, or 0 */
  int vector_bytes; /* the widest vectors that the target has for them */
} lo_body;

/* widths.c */
lo_body lo_find_body(const lo_planner *p, const lo_plan *kernel);
lo_body lo_body_of(const lo_planner *p, const lo_plan *kernel, lo_statement *statements, int count);
/* What a kernel needs in order to be a vector loop. */
typedef struct lo_needs {
  bool predicates, masks;
} lo_needs;
/* cost.c: set the prices of KERNEL, which has its statements, jams, lanes and reductions. */
lo_needs lo_price_kernel(const lo_planner *p, lo_scope scope, lo_plan *kernel, const lo_body *body,
                         const lo_shape *shape, lo_pricing pricing);

/* selection.c: if KERNEL, which has been priced, is a selection, make it one and price it again. */
bool lo_plan_selection(const lo_planner *p, lo_scope scope, lo_plan *kernel, const lo_body *body,
                       lo_needs *needs);

#endif
