/* Dominators by the method of Lengauer and Tarjan with path compression, in O(E log N).

   A depth-first search numbers the blocks.  The semidominator of a block is the lowest number from
   which a path reaches it through higher numbers only; taking the blocks from the highest down, a
   forest with compressed paths yields it, and the immediate dominator follows from it.  */
#include "loopopt/flow.h"

/* A reachable block.  Nodes are indexed, and refer to each other, by depth-first number. */
typedef struct node {
  int block, parent, semi, idom;
  int ancestor, best;         /* in the forest; the least semidominator on the way there */
  int bucket, next_in_bucket; /* the nodes whose semidominator this is */
  int edges_followed;
} node;

typedef struct search {
  node *nodes;
  int count;
  int *number; /* by block */
  int *path;
} search;

static int discover(search *s, int block, int parent) {
  int self = s->count++;
  s->number[block] = self;
  s->nodes[self] = (node){.block = block,
                          .parent = parent,
                          .semi = self,
                          .ancestor = LO_ABSENT,
                          .best = self,
                          .bucket = LO_ABSENT};
  return self;
}

/* Numbers the nodes, and fills in the flow's order and ranks. */
static void search_depth_first(lo_flow *flow, search *s) {
  for (int block = 0; block < flow->block_count; block++)
    s->number[block] = LO_ABSENT;
  int *order = LO_NEW(flow->arena, int, flow->block_count) + flow->block_count;
  for (int current = discover(s, LO_ENTRY, LO_ABSENT); current != LO_ABSENT;) {
    node *here = &s->nodes[current];
    lo_indices out = flow->blocks[here->block].out;
    if (here->edges_followed == out.count) {
      *--order = here->block;
      current = here->parent;
      continue;
    }
    int next = flow->edges[out.items[here->edges_followed++]].to;
    if (s->number[next] == LO_ABSENT)
      current = discover(s, next, current);
  }
  flow->order = (lo_indices){order, s->count};
  for (int i = 0; i < s->count; i++)
    flow->blocks[order[i]].rank = 2 * i;
}

/* The node with the least semidominator from START up to, but without, the root of its tree. */
static int evaluate(search *s, int start) {
  node *nodes = s->nodes;
  if (nodes[start].ancestor == LO_ABSENT)
    return start;
  int length = 0;
  for (int n = start; nodes[nodes[n].ancestor].ancestor != LO_ABSENT; n = nodes[n].ancestor)
    s->path[length++] = n;
  while (length > 0) {
    node *below = &nodes[s->path[--length]];
    const node *above = &nodes[below->ancestor];
    if (nodes[above->best].semi < nodes[below->best].semi)
      below->best = above->best;
    below->ancestor = above->ancestor;
  }
  return nodes[start].best;
}

static void find_immediate_dominators(const lo_flow *flow, search *s) {
  node *nodes = s->nodes;
  for (int n = s->count - 1; n > 0; n--) {
    node *here = &nodes[n];
    lo_indices in = flow->blocks[here->block].in;
    for (int i = 0; i < in.count; i++) {
      int source = s->number[flow->edges[in.items[i]].from];
      if (source == LO_ABSENT)
        continue;
      int semi = nodes[evaluate(s, source)].semi;
      if (semi < here->semi)
        here->semi = semi;
    }
    here->next_in_bucket = nodes[here->semi].bucket;
    nodes[here->semi].bucket = n;
    here->ancestor = here->parent;

    node *parent = &nodes[here->parent];
    for (int m = parent->bucket; m != LO_ABSENT; m = nodes[m].next_in_bucket) {
      int best = evaluate(s, m);
      nodes[m].idom = nodes[best].semi < nodes[m].semi ? best : here->parent;
    }
    parent->bucket = LO_ABSENT;
  }
  for (int n = 1; n < s->count; n++)
    if (nodes[n].idom != nodes[n].semi)
      nodes[n].idom = nodes[nodes[n].idom].idom;
}

/* Gives each subtree an interval.  A node's dominator has a lower number, so sizes add up in one
   pass downwards and intervals are handed out in one pass upwards. */
static void number_tree(lo_flow *flow, const search *s, lo_arena *arena) {
  int *below = LO_NEW(arena, int, s->count);
  for (int n = s->count - 1; n > 0; n--)
    below[s->nodes[n].idom] += below[n] + 1;
  for (int n = 1; n < s->count; n++) {
    lo_flow_block *block = &flow->blocks[s->nodes[n].block];
    block->idom = s->nodes[s->nodes[n].idom].block;
    lo_flow_block *above = &flow->blocks[block->idom];
    block->tree_first = block->tree_last = above->tree_last + 2;
    above->tree_last += 2 * (below[n] + 1);
  }
}

void lo_find_dominators(lo_flow *flow) {
  lo_arena arena = {0};
  search s = {.nodes = LO_NEW(&arena, node, flow->block_count),
              .number = LO_NEW(&arena, int, flow->block_count),
              .path = LO_NEW(&arena, int, flow->block_count)};
  search_depth_first(flow, &s);
  find_immediate_dominators(flow, &s);
  number_tree(flow, &s, &arena);
  lo_arena_release(&arena);
}
