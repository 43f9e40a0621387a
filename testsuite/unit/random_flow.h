/* Seeded random graphs, and the slow definitions that the flow analyses are checked against. */
#ifndef RANDOM_FLOW_H
#define RANDOM_FLOW_H

#include "loopopt/flow.h"
#include "seeded.h"

/* A set of blocks; so graphs, with their preheaders, have at most 64. */
typedef uint64_t block_set;
#define ONLY(block) (UINT64_C(1) << (block))
enum { MAX_BLOCKS = 64 };

static inline lo_flow empty_flow(lo_arena *arena, int block_count) {
  lo_flow flow = {.arena = arena};
  while (flow.block_count < block_count)
    lo_flow_add_block(&flow);
  return flow;
}

static inline void analyse(lo_flow *flow) {
  lo_find_dominators(flow);
  lo_find_loops(flow);
}

/* Mostly a chain, with short and long jumps in both directions; some blocks are unreachable. */
static inline lo_flow random_flow(lo_arena *arena, int most_blocks) {
  int count = 2 + below(most_blocks - 1);
  int jumps = 1 + below(4);
  lo_flow flow = empty_flow(arena, count);
  lo_flow_add_edge(&flow, LO_ENTRY, 1, LO_EDGE_SEALED);
  for (int from = 1; from < count; from++) {
    block_set targets = from + 1 < count && below(12) ? ONLY(from + 1) : 0;
    while (below(6) < jumps) {
      int to = below(3) ? from - 3 + below(6) : below(count);
      targets |= to > 0 && to < count ? ONLY(to) : 0;
    }
    for (int to = 1; to < count; to++)
      if (targets & ONLY(to))
        lo_flow_add_edge(&flow, from, to, LO_EDGE_PLAIN);
  }
  analyse(&flow);
  return flow;
}

/* The blocks reached from START without passing through one in AVOIDED. */
static inline block_set reached(const lo_flow *flow, block_set start, block_set avoided) {
  block_set seen = start & ~avoided;
  for (block_set before = 0; before != seen;) {
    before = seen;
    for (int e = 0; e < flow->edge_count; e++)
      if (seen & ONLY(flow->edges[e].from))
        seen |= ONLY(flow->edges[e].to) & ~avoided;
  }
  return seen;
}

#endif
