/* Natural loops and irreducible regions.

   Headers are taken innermost first.  A walk backwards from the tails claims each block that no
   loop has claimed, and steps over a finished inner loop by going straight to its header, which
   union-find supplies.  So every edge is followed once, whatever the depth of the nest.  */
#include "loopopt/flow.h"

typedef struct finder {
  lo_flow *flow;
  lo_arena arena;
  /* By block. */
  int *owner;   /* header of the innermost loop around it, its own loop apart; else LO_ENTRY */
  int *merged;  /* union-find: leads to the header of the outermost loop found around it */
  int *size;    /* for a header, the loops in its subtree; else 0 */
  int *pending; /* a stack */
} finder;

static int outermost(finder *f, int block) {
  while (f->merged[block] != block)
    block = f->merged[block] = f->merged[f->merged[block]];
  return block;
}

static void collect_loop(finder *f, int header) {
  const lo_flow *flow = f->flow;
  int count = 0;
  f->pending[count++] = header;
  while (count > 0) {
    int block = f->pending[--count];
    lo_indices in = flow->blocks[block].in;
    for (int i = 0; i < in.count; i++) {
      int source = flow->edges[in.items[i]].from;
      if (!lo_dominates(flow, header, source))
        continue;
      if (f->size[header] == 0)
        f->size[header] = 1;
      source = outermost(f, source);
      if (source == header)
        continue;
      f->owner[source] = f->merged[source] = header;
      f->size[header] += f->size[source];
      f->pending[count++] = source;
    }
  }
}

static void find_tails(lo_flow *flow, lo_natural_loop *loop) {
  lo_indices in = flow->blocks[loop->header].in;
  loop->maximal_tail = loop->header;
  for (int i = 0; i < in.count; i++) {
    if (!lo_is_back_edge(flow, in.items[i]))
      continue;
    int tail = flow->edges[in.items[i]].from;
    lo_indices_add(flow->arena, &loop->tails, tail);
    if (flow->blocks[tail].rank > flow->blocks[loop->maximal_tail].rank)
      loop->maximal_tail = tail;
  }
}

/* Numbers the loops in preorder.  A loop's LAST grows as its children take their intervals. */
static void build_tree(finder *f) {
  lo_flow *flow = f->flow;
  flow->loops = LO_NEW(flow->arena, lo_natural_loop, flow->loop_count);
  flow->loops[LO_FUNCTION] =
      (lo_natural_loop){.header = LO_ENTRY, .parent = LO_ABSENT, .maximal_tail = LO_ABSENT};
  flow->blocks[LO_ENTRY].loop = LO_FUNCTION;
  for (int i = 0; i < flow->order.count; i++) {
    int block = flow->order.items[i];
    int loop = flow->blocks[f->owner[block]].loop;
    if (f->size[block] > 0) {
      int parent = loop;
      loop = flow->loops[parent].last + 1;
      flow->loops[parent].last += f->size[block];
      flow->loops[loop] = (lo_natural_loop){
          .header = block, .parent = parent, .last = loop, .depth = flow->loops[parent].depth + 1};
      find_tails(flow, &flow->loops[loop]);
    }
    flow->blocks[block].loop = loop;
    lo_indices_add(flow->arena, &flow->loops[loop].blocks, block);
  }
}

/* The cycles that remain without the back edges are the irreducible ones.  Walking backwards from
   each block in reverse postorder finds their strongly connected components, as Kosaraju showed. */
static void find_regions(finder *f) {
  lo_flow *flow = f->flow;
  bool *seen = LO_NEW(&f->arena, bool, flow->block_count);
  for (int i = 0; i < flow->order.count; i++) {
    int first = flow->order.items[i];
    if (seen[first])
      continue;
    seen[first] = true;
    int count = 0;
    f->pending[count++] = first;
    for (int next = 0; next < count; next++) {
      lo_indices in = flow->blocks[f->pending[next]].in;
      for (int j = 0; j < in.count; j++) {
        int source = flow->edges[in.items[j]].from;
        if (seen[source] || !lo_is_reachable(flow, source) || lo_is_back_edge(flow, in.items[j]))
          continue;
        seen[source] = true;
        f->pending[count++] = source;
      }
    }
    if (count == 1)
      continue;
    for (int j = 0; j < count; j++)
      flow->blocks[f->pending[j]].region = flow->region_count;
    flow->region_count++;
  }
}

void lo_find_loops(lo_flow *flow) {
  finder f = {.flow = flow};
  f.owner = LO_NEW(&f.arena, int, flow->block_count);
  f.merged = LO_NEW(&f.arena, int, flow->block_count);
  f.size = LO_NEW(&f.arena, int, flow->block_count);
  f.pending = LO_NEW(&f.arena, int, flow->block_count);
  for (int block = 0; block < flow->block_count; block++)
    f.merged[block] = block;
  flow->loop_count = 1;
  for (int i = flow->order.count - 1; i > 0; i--) {
    collect_loop(&f, flow->order.items[i]);
    flow->loop_count += f.size[flow->order.items[i]] > 0;
  }
  build_tree(&f);
  find_regions(&f);
  lo_arena_release(&f.arena);
}

lo_indices lo_loop_blocks(const lo_flow *flow, int loop, lo_arena *arena) {
  lo_indices blocks = {0};
  for (int inner = loop; inner <= flow->loops[loop].last; inner++)
    for (int i = 0; i < flow->loops[inner].blocks.count; i++)
      lo_indices_add(arena, &blocks, flow->loops[inner].blocks.items[i]);
  return blocks;
}

lo_indices lo_loop_exits(const lo_flow *flow, int loop, lo_arena *arena) {
  lo_indices blocks = lo_loop_blocks(flow, loop, arena);
  lo_indices exits = {0};
  for (int i = 0; i < blocks.count; i++) {
    lo_indices out = flow->blocks[blocks.items[i]].out;
    for (int j = 0; j < out.count; j++)
      if (!lo_loop_has_block(flow, loop, flow->edges[out.items[j]].to))
        lo_indices_add(arena, &exits, out.items[j]);
  }
  return exits;
}

lo_indices lo_loop_entries(const lo_flow *flow, int loop, lo_arena *arena) {
  lo_indices in = flow->blocks[flow->loops[loop].header].in;
  lo_indices entries = {0};
  for (int i = 0; i < in.count; i++)
    if (!lo_is_back_edge(flow, in.items[i]))
      lo_indices_add(arena, &entries, in.items[i]);
  return entries;
}
