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
  bool blocked; /* a dependence ruled out some order of loops */
} lo_planner;

/* How the statements of a kernel depend on each other across its iterations. */
typedef struct lo_shape {
  lo_statement_set components[LO_MAX_STATEMENTS];
  int component_count;
  bool forward;    /* every near dependence follows the order of the source */
  bool sequential; /* some cycle forbids vectors */
  bool stalls;     /* a vector load would straddle a store just made */
  double latency;  /* cycles from one iteration to the next along the slowest recurrence */
  int safe_lanes;
} lo_shape;

typedef enum lo_pricing {
  LO_PRICE_AS_IS, /* as the compiler would treat the loop by itself */
  LO_PRICE_PLANNED,
  LO_PRICE_TILED
} lo_pricing;

/* planner.c */
void lo_start_planner(lo_planner *p, const lo_nest *nest, lo_policy policy);
/* The dependences of GRAPH between SCOPE's statements that its loops do not carry. */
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

/* innermost.c */
lo_shape lo_find_shape(const lo_planner *p, lo_statement_set statements, int loop, lo_graph graph);
/* Give KERNEL, whose statements, loop, jams, domain and graph are set, its order and its price. */
const lo_plan *lo_make_kernel(const lo_planner *p, lo_scope scope, lo_plan kernel,
                              lo_pricing pricing);
const lo_plan *lo_plan_innermost(lo_planner *p, lo_scope scope, int loop);

/* cost.c: set KERNEL's cost and whether it is a vector loop. */
void lo_price(const lo_planner *p, lo_scope scope, lo_plan *kernel, const lo_shape *shape,
              lo_pricing pricing);
double lo_node_cycles(const lo_node *node);
double lo_path_latency(const lo_planner *p, const lo_statement *statement, int load);

#endif
