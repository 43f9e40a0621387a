/* The control-flow graph, and the questions that its numberings answer in constant time. */
#include "loopopt/flow.h"

void lo_indices_add(lo_arena *arena, lo_indices *list, int item) {
  *LO_APPEND(arena, list->items, list->count) = item;
}

int lo_flow_add_block(lo_flow *flow) {
  *LO_APPEND(flow->arena, flow->blocks, flow->block_count) =
      (lo_flow_block){.rank = LO_ABSENT, .idom = LO_ABSENT, .loop = LO_ABSENT, .region = LO_ABSENT};
  return flow->block_count - 1;
}

int lo_flow_add_edge(lo_flow *flow, int from, int to, lo_edge_kind kind) {
  int edge = flow->edge_count;
  *LO_APPEND(flow->arena, flow->edges, flow->edge_count) =
      (lo_flow_edge){.from = from, .to = to, .slot = flow->blocks[to].in.count, .kind = kind};
  lo_indices_add(flow->arena, &flow->blocks[from].out, edge);
  lo_indices_add(flow->arena, &flow->blocks[to].in, edge);
  return edge;
}

bool lo_is_reachable(const lo_flow *flow, int block) {
  return flow->blocks[block].rank != LO_ABSENT;
}

bool lo_dominates(const lo_flow *flow, int above, int below) {
  int place = flow->blocks[below].tree_first;
  return lo_is_reachable(flow, above) && lo_is_reachable(flow, below) &&
         flow->blocks[above].tree_first <= place && place <= flow->blocks[above].tree_last;
}

bool lo_properly_dominates(const lo_flow *flow, int above, int below) {
  return above != below && lo_dominates(flow, above, below);
}

bool lo_is_back_edge(const lo_flow *flow, int edge) {
  return lo_dominates(flow, flow->edges[edge].to, flow->edges[edge].from);
}

bool lo_loop_encloses(const lo_flow *flow, int outer, int inner) {
  return outer <= inner && inner <= flow->loops[outer].last;
}

bool lo_loop_has_block(const lo_flow *flow, int loop, int block) {
  return lo_loop_encloses(flow, loop, flow->blocks[block].loop);
}
