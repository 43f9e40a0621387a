/* The comparison of our dominators and loops with the compiler's. */
#include "loopopt/flow.h"

const char *lo_compare_dominators(const lo_flow *flow, const lo_flow_claim *claims) {
  for (int block = 0; block < flow->block_count; block++)
    if (claims[block].made && claims[block].idom != flow->blocks[block].idom)
      return lo_format(flow->arena,
                       "the immediate dominator of block %d is block %d, but GCC has block %d",
                       block, flow->blocks[block].idom, claims[block].idom);
  return NULL;
}

/* For each loop, the header of the innermost loop around it, itself included, that GCC accepts as
   one: it refuses a header with an abnormal edge into it. */
static int *accepted_headers(const lo_flow *flow) {
  int *headers = LO_NEW(flow->arena, int, flow->loop_count);
  for (int loop = 1; loop < flow->loop_count; loop++) {
    headers[loop] = flow->loops[loop].header;
    lo_indices in = flow->blocks[headers[loop]].in;
    for (int i = 0; i < in.count; i++)
      if (flow->edges[in.items[i]].kind == LO_EDGE_ABNORMAL)
        headers[loop] = headers[flow->loops[loop].parent];
  }
  return headers;
}

static const char *name_loop(const lo_flow *flow, int header) {
  return header == LO_ENTRY ? "no loop" : lo_format(flow->arena, "the loop at block %d", header);
}

const char *lo_compare_loops(const lo_flow *flow, const lo_flow_claim *claims) {
  const int *headers = accepted_headers(flow);
  for (int block = 0; block < flow->block_count; block++) {
    const lo_flow_claim *claim = &claims[block];
    if (!claim->made || !lo_is_reachable(flow, block))
      continue;
    int header = headers[flow->blocks[block].loop];
    if (claim->header != header)
      return lo_format(flow->arena, "block %d is in %s, but GCC has it in %s", block,
                       name_loop(flow, header), name_loop(flow, claim->header));
    if (block != header || block == LO_ENTRY)
      continue;
    const lo_natural_loop *loop = &flow->loops[flow->blocks[block].loop];
    if (claim->outer_header != headers[loop->parent])
      return lo_format(flow->arena, "%s is inside %s, but GCC has it inside %s",
                       name_loop(flow, block), name_loop(flow, headers[loop->parent]),
                       name_loop(flow, claim->outer_header));
    if (claim->latch != LO_ABSENT && (loop->tails.count > 1 || claim->latch != loop->maximal_tail))
      return lo_format(flow->arena, "%s has %d tails, the last block %d, but GCC has only block %d",
                       name_loop(flow, block), loop->tails.count, loop->maximal_tail, claim->latch);
  }
  return NULL;
}
