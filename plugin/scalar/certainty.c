/* Which statements are certain to run once their loop is entered.

   The blocks of a loop are taken in reverse postorder.  While all edges seen so far lead forwards
   and stay in the loop, control can only move down that order, and it cannot miss a block that no
   edge jumps over.  An exit, a barrier, an edge backwards or an inner loop, which may never end,
   finishes this for the rest of the loop.  */
#include "loopopt/licm.h"

typedef struct progress {
  bool finished;
  int farthest;  /* the highest rank that an edge has led to */
  int outermost; /* the outermost loop that cannot be entered without entering this one */
} progress;

static bool is_certain(const progress *p, const lo_flow_block *block) {
  return !p->finished && p->farthest <= block->rank;
}

static void follow_edges(const lo_flow *flow, const lo_flow_block *block, progress *p) {
  for (int i = 0; i < block->out.count; i++) {
    int next = flow->edges[block->out.items[i]].to;
    int rank = flow->blocks[next].rank;
    if (rank <= block->rank || !lo_loop_has_block(flow, block->loop, next))
      p->finished = true;
    if (rank > p->farthest)
      p->farthest = rank;
  }
}

int *lo_find_certain_loops(const lo_ssa *ssa) {
  const lo_flow *flow = ssa->flow;
  int *certain = LO_NEW(flow->arena, int, ssa->statement_count);
  progress *loops = LO_NEW(flow->arena, progress, flow->loop_count);
  loops[LO_FUNCTION].finished = true;
  for (int i = 0; i < flow->order.count; i++) {
    int index = flow->order.items[i];
    const lo_flow_block *block = &flow->blocks[index];
    progress *p = &loops[block->loop];
    if (block->loop != LO_FUNCTION && flow->loops[block->loop].header == index) {
      progress *outer = &loops[flow->loops[block->loop].parent];
      p->outermost = is_certain(outer, block) ? outer->outermost : block->loop;
      outer->finished = true;
    }
    for (int s = ssa->blocks[index].first; s < ssa->blocks[index].end; s++) {
      certain[s] = is_certain(p, block) ? p->outermost : LO_ABSENT;
      if (ssa->statements[s].flags & LO_SSA_BARRIER)
        p->finished = true;
    }
    follow_edges(flow, block, p);
  }
  return certain;
}
