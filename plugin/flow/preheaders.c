/* Preheaders, added without analysing the graph again.

   Every path to the header now passes through the new block just before it first gets there.  So
   the new block takes the header's place under its dominator, has the header as its only child,
   comes just before it in reverse postorder, and lies on exactly those cycles through the header
   that use an entry: the enclosing loops, and the header's irreducible region.  */
#include "loopopt/flow.h"

int lo_preheader(const lo_flow *flow, int loop) {
  const lo_natural_loop *natural = &flow->loops[loop];
  const lo_flow_block *header = &flow->blocks[natural->header];
  if (header->in.count != natural->tails.count + 1)
    return LO_ABSENT;
  /* With one entry, its source is the immediate dominator. */
  lo_indices out = flow->blocks[header->idom].out;
  bool takes_code = out.count == 1 && flow->edges[out.items[0]].kind == LO_EDGE_PLAIN;
  return takes_code ? header->idom : LO_ABSENT;
}

bool lo_can_have_preheader(const lo_flow *flow, int loop) {
  lo_indices in = flow->blocks[flow->loops[loop].header].in;
  for (int i = 0; i < in.count; i++) {
    lo_edge_kind kind = flow->edges[in.items[i]].kind;
    if (kind == LO_EDGE_ABNORMAL || (kind == LO_EDGE_FIXED && !lo_is_back_edge(flow, in.items[i])))
      return false;
  }
  return true;
}

int lo_add_preheader(lo_flow *flow, int loop) {
  int added = lo_flow_add_block(flow);
  int target = flow->loops[loop].header;
  lo_flow_block *header = &flow->blocks[target];
  lo_flow_block *preheader = &flow->blocks[added];

  lo_indices in = header->in;
  header->in = (lo_indices){0};
  for (int i = 0; i < in.count; i++) {
    lo_flow_edge *edge = &flow->edges[in.items[i]];
    if (!lo_is_back_edge(flow, in.items[i]))
      edge->to = added;
    edge->slot = flow->blocks[edge->to].in.count;
    lo_indices_add(flow->arena, &flow->blocks[edge->to].in, in.items[i]);
  }
  lo_flow_add_edge(flow, added, target, LO_EDGE_PLAIN);

  preheader->idom = header->idom;
  header->idom = added;
  preheader->rank = header->rank - 1;
  preheader->tree_first = header->tree_first - 1;
  preheader->tree_last = header->tree_last;
  preheader->region = header->region;
  preheader->loop = flow->loops[loop].parent;
  lo_indices_add(flow->arena, &flow->loops[preheader->loop].blocks, added);
  return added;
}
