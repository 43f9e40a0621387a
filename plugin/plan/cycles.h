/* What things take, in cycles of a recent out-of-order core.  They are reciprocal throughputs
   unless called latencies, and need only rank plans that differ by tens of percent. */
#ifndef LOOPOPT_CYCLES_H
#define LOOPOPT_CYCLES_H

#include "planner.h"

#define LO_LOAD_CYCLES 0.5
#define LO_STORE_CYCLES 1.0
#define LO_BRANCH_CYCLES 1.0
#define LO_COUNTING_CYCLES 0.3   /* a loop's increment and test */
#define LO_LOOP_CYCLES 3.0       /* entering and leaving a loop */
#define LO_STAGE_CYCLES 2.0      /* passing a stage of a vector loop, or its absence */
#define LO_PIECE_CYCLES 10.0     /* finding the bounds of a part of a range */
#define LO_EDGE_CYCLES 8.0       /* a short loop at the ragged edge of a jammed block */
#define LO_STALL_CYCLES 12.0     /* a load that straddles a store in flight */
#define LO_CALL_CYCLES 16.0      /* calling a new nest, with its arguments and its frame */
#define LO_ASSUMPTION_CYCLES 0.5 /* testing one */
#define LO_OVERLAP_CYCLES 2.5    /* testing two arrays */
#define LO_ROW_CYCLES 2.5        /* the test's visit to a row of a table */
#define LO_INDEX_BYTE_CYCLES 8.0 /* the test's visit to an index, if a vector had one byte */
#define LO_BYTES_PER_CYCLE 32.0  /* from the second cache */
#define LO_MEMORY_BYTES_PER_CYCLE 6.0
#define LO_MISS_CYCLES 4.0 /* a new line in each iteration */
#define LO_TILED_MISS_CYCLES 0.5
#define LO_WINDOW_ITERATIONS 24.0 /* the recurrences of shorter loops overlap each other */

enum {
  LO_CACHED_LINES = 64,          /* so many lines of a column stay in the first cache */
  LO_LAST_CACHE_BYTES = 4 << 20, /* what a thread can count on in the last one */
  LO_PAGE_BYTES = 4096,          /* a prefetcher follows one stream in each */
  LO_STREAMS = 16,               /* ... and so many at once */
  LO_CACHE_WAYS = 8 /* so many lines that are whole pages apart stay in the first cache */
};

/* For one vector of the target's full width. */
typedef struct lo_vector_cycles {
  double shuffle, any_shuffle; /* one that the target has an instruction for; any of two vectors */
  double insert, extract;      /* one lane */
  double select, narrow;
  double masked_load, masked_store;
  double multiply[LO_INTEGER_SIZES]; /* integers, by the logarithm of their size */
} lo_vector_cycles;

/* How many of the lines that ACCESS jumps to in LOOP stay in the first cache.  A stride that is not
   known is taken to be a power of two if WARY. */
int lo_lines_that_stay(const lo_nest *nest, const lo_access *access, int loop, bool wary);
/* Whether masked stores are slow, or there are none even for words. */
static inline bool lo_has_slow_masks(const lo_region *region) {
  return region->target.slow_masks || !region->integer_types[2][0]->maskable;
}

const lo_vector_cycles *lo_vector_cycles_of(const lo_target *target);
double lo_node_cycles(const lo_node *node);
/* From the node LOAD to the store. */
double lo_path_latency(const lo_planner *p, const lo_statement *statement, int load);

#endif
