/* A leap runs some iterations of a loop in one go, and then hands back to the original.  They are
   iterations in which nothing irregular happens: the loop is not left, no index wraps around, and
   each division in a subscript keeps its quotient.  So they are a counted loop with affine
   subscripts, which is lifted and planned like any other:

       for (; i < n; i++)               count = min(n - 1 - i, m - i % m);  r = i % m;
         a[i] += key[i % m];            for (c = 0; c < count; c++) a[i + c] += key[r + c];
                                        i += count;

   Where leaving depends on data, a search first shortens the count to before the first iteration
   that might leave.  The loop is always left from the original. */
#ifndef LOOPOPT_LEAP_H
#define LOOPOPT_LEAP_H

#include "loopopt/code.h"

/* How a value changes in a leap: by STEP in each iteration, modulo 2^bits. */
typedef struct lo_course {
  bool known;
  int64_t step;
  int same_as;  /* a value that it equals throughout, or -1 */
  bool wraps;   /* a division or a mask, which keeps this course until its first operand wraps */
  bool lags;    /* a PHI that takes over another course, and is tested to start a step behind it */
  bool is_used; /* the leap rests on this course */
  int start;    /* in the counted region, the value from outside that replaces a wrap; or -1 */
} lo_course;

/* The leap lasts while FIRST OP SECOND holds. */
typedef struct lo_limit {
  int first, second;
  lo_op op;
} lo_limit;

/* It ends before the first iteration in which the truth value VALUE equals WHEN. */
typedef struct lo_stop {
  int value, block;
  bool when;
} lo_stop;

/* Values are those of SOURCE unless said otherwise. */
typedef struct lo_leap {
  lo_arena *arena;
  const lo_region *source;
  lo_course *courses;
  int *sides; /* for each block, the successor that a leap always takes, or -1 */
  lo_limit *limits;
  lo_stop *stops;
  int *phis; /* the state of the loop: the PHIs of its header */
  int limit_count, stop_count, phi_count;
  bool needs_original; /* each wrap takes an iteration of the original */
  double saved_cycles; /* for each iteration, on divisions and branches that a leap does without */
  unsigned applied;

  /* The counted loop.  Its outputs are the state after it, and then the last value of each stop.
     Its values from outside that have no handle are constants, or are named here. */
  lo_region *region;
  int *states; /* where it starts, for each of PHIS */
  int count;   /* how many iterations it has */
} lo_leap;

/* The leaps through the outermost loop of SOURCE, or NULL if it has nothing to leap over. */
lo_leap *lo_find_leap(lo_arena *arena, const lo_region *source);

enum { LO_MAX_STREAMS = 2 };

/* The statements that decide whether an iteration stops a leap. */
typedef struct lo_search {
  const lo_nest *nest;
  int order[LO_MAX_STATEMENTS], count; /* what one stop needs comes after the stops before it */
  lo_statement_set statements;
  lo_statement_set deciding;              /* those that store whether to stop */
  const lo_node *streams[LO_MAX_STREAMS]; /* its loads that move */
  int stream_count;
  int lanes, vector_bytes;
  const lo_nest *rest; /* the nest without them */
} lo_search;

/* NEST is LEAP's region, lifted.  NULL unless all its stops can be computed ahead of the rest, in
   vectors, and with no effect. */
const lo_search *lo_find_search(const lo_leap *leap, const lo_nest *nest);

/* Three pieces of code, each with the outputs that the next takes as values from outside. */
typedef struct lo_leap_plan {
  const lo_leap *leap;
  const lo_search *search; /* or NULL */
  lo_code start;           /* gives the count, and then the start of each course that has one */
  lo_code look_ahead;      /* with a search: gives a count that is no more */
  lo_outcome outcome;      /* gives the state.  It has no plan if there is no other work */
  int first, pause,
      back_off; /* iterations of the original before a leap, after one, and after a failed test */
  int least;    /* fewer iterations are not worth starting a leap for */
} lo_leap_plan;

/* NEST is LEAP's region, lifted.  The first makes only the choice, and the second the code. */
lo_leap_plan lo_plan_leap(const lo_leap *leap, const lo_nest *nest, lo_policy policy);
void lo_emit_leap(lo_leap_plan *plan);
/* Complete what lo_describe has put into REPORT. */
void lo_describe_leap(const lo_leap_plan *plan, lo_arena *report_arena, lo_loop_report *report);

#endif
