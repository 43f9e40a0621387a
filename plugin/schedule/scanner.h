/* What the parts of the loop generator share.  None of it is trusted: validate/ checks the result.
 */
#ifndef LOOPOPT_SCANNER_H
#define LOOPOPT_SCANNER_H

#include "loopopt/schedule.h"

typedef struct lo_scanner {
  lo_arena *arena;
  const lo_nest *nest;
  lo_domain facts;
  lo_schedule schedule;
  int step_count;
  bool failed;
} lo_scanner;

/* A point in the new loops, and what is still to be run from there. */
typedef struct lo_scan {
  lo_statement_set statements;
  const lo_domain *domains; /* for each statement, its instances that belong here */
  lo_domain known;          /* what the loops and tests around this point ensure */
  lo_loop_set counted;      /* the loops whose counters have a value */
  uint32_t blocked;         /* likewise the blockings */
} lo_scan;

/* bounds.c */
/* The bound that holds just where BOUND does not. */
const lo_poly *lo_opposite(const lo_scanner *s, const lo_poly *bound);
/* DOMAIN and BOUND, which is put in its lowest terms. */
lo_domain lo_bounded(const lo_scanner *s, lo_domain domain, const lo_poly *bound);
/* Whether BOUND is sure to hold where A and B do. */
bool lo_implied(const lo_scanner *s, lo_domain a, lo_domain b, const lo_poly *bound);
/* BOUNDS without those that follow from the others and from KNOWN. */
lo_domain lo_essential(const lo_scanner *s, lo_domain known, lo_domain bounds);
/* Bounds that hold throughout DOMAIN and have no counter of LOOPS. */
lo_domain lo_project(const lo_scanner *s, lo_domain domain, lo_loop_set loops);
/* BOUND for the count that makes it least, in the current block of SIZE counts of LOOP. */
const lo_poly *lo_worst_in_block(const lo_scanner *s, const lo_poly *bound, int loop, int64_t size);

/* steps.c.  A NULL step runs nothing. */
lo_step *lo_new_step(lo_scanner *s, lo_step step);
lo_step *lo_then(lo_scanner *s, lo_step *first, lo_step *second);
lo_step *lo_branch(lo_scanner *s, lo_domain conditions, lo_step *yes, lo_step *no);
/* AT with only the instances that keep to BOUNDS. */
lo_scan lo_restricted(const lo_scanner *s, lo_scan at, lo_domain bounds);
/* Drop the statements that cannot run at AT, and return the tests that all the others need. */
lo_domain lo_take_guards(const lo_scanner *s, lo_scan *at);

/* A loop, and the tests that go before it. */
typedef struct lo_head {
  int symbol; /* 0 if no loop is needed */
  lo_domain guards, bounds;
} lo_head;

/* Move AT into a loop over the counts of LOOP, or over its blocks of SIZE. */
lo_head lo_scan_counts(lo_scanner *s, lo_scan *at, int loop);
lo_head lo_scan_blocks(lo_scanner *s, lo_scan *at, int loop, int64_t size);
lo_step *lo_wrap_in(lo_scanner *s, lo_head head, lo_step *body);

/* kernels.c */
lo_step *lo_scan_kernel(lo_scanner *s, lo_scan at, const lo_plan *kernel);
lo_step *lo_scan_block(lo_scanner *s, lo_scan at, const lo_plan *kernel);

#endif
