/* Dominators, loops, regions and preheaders against their definitions. */
#include <string.h>

#include "random_flow.h"

/* The iterative bit-vector method: a block's dominators are itself and those of all its
   predecessors. */
static void solve_dominators(const lo_flow *flow, block_set *dominators) {
  block_set live = reached(flow, ONLY(LO_ENTRY), 0);
  for (int block = 0; block < flow->block_count; block++)
    dominators[block] = live & ONLY(block) ? live : 0;
  dominators[LO_ENTRY] = ONLY(LO_ENTRY);
  for (bool changed = true; changed;) {
    changed = false;
    for (int e = 0; e < flow->edge_count; e++) {
      lo_flow_edge edge = flow->edges[e];
      block_set met = dominators[edge.to] & (dominators[edge.from] | ONLY(edge.to));
      if ((live & ONLY(edge.from)) && met != dominators[edge.to]) {
        dominators[edge.to] = met;
        changed = true;
      }
    }
  }
}

static block_set set_of(lo_indices blocks) {
  block_set set = 0;
  for (int i = 0; i < blocks.count; i++) {
    CHECK(!(set & ONLY(blocks.items[i])));
    set |= ONLY(blocks.items[i]);
  }
  return set;
}

static void check_dominators(const lo_flow *flow, const block_set *dominators) {
  for (int block = 0; block < flow->block_count; block++) {
    block_set proper = dominators[block] & ~ONLY(block);
    int idom = flow->blocks[block].idom;
    CHECK(proper ? idom != LO_ABSENT && dominators[idom] == proper : idom == LO_ABSENT);
    for (int above = 0; above < flow->block_count; above++) {
      CHECK(lo_dominates(flow, above, block) == !!(dominators[block] & ONLY(above)));
      CHECK(lo_properly_dominates(flow, above, block) == !!(proper & ONLY(above)));
    }
  }
}

static void check_loop(const lo_flow *flow, int header, block_set tails) {
  int index = flow->blocks[header].loop;
  const lo_natural_loop *loop = &flow->loops[index];
  CHECK(loop->header == header && set_of(loop->tails) == tails);
  CHECK(tails & ONLY(loop->maximal_tail));
  for (int i = 0; i < loop->tails.count; i++)
    CHECK(flow->blocks[loop->tails.items[i]].rank <= flow->blocks[loop->maximal_tail].rank);
  CHECK(loop->depth == flow->loops[loop->parent].depth + 1);
  CHECK(loop->parent < index && lo_loop_has_block(flow, loop->parent, header));

  block_set body = ONLY(header);
  for (int block = 0; block < flow->block_count; block++) {
    if (lo_is_reachable(flow, block) && (reached(flow, ONLY(block), ONLY(header)) & tails))
      body |= ONLY(block);
    CHECK(lo_loop_has_block(flow, index, block) == !!(body & ONLY(block)));
  }
  CHECK(set_of(lo_loop_blocks(flow, index, flow->arena)) == body);
  int exits = 0;
  for (int e = 0; e < flow->edge_count; e++)
    exits += (body & ONLY(flow->edges[e].from)) && !(body & ONLY(flow->edges[e].to));
  CHECK(lo_loop_exits(flow, index, flow->arena).count == exits);
}

/* Two blocks share a region if each reaches the other without a back edge. */
static void check_regions(const lo_flow *flow, const block_set *dominators) {
  lo_flow forward = empty_flow(flow->arena, flow->block_count);
  for (int e = 0; e < flow->edge_count; e++) {
    lo_flow_edge edge = flow->edges[e];
    if (dominators[edge.from] && !(dominators[edge.from] & ONLY(edge.to)))
      lo_flow_add_edge(&forward, edge.from, edge.to, edge.kind);
  }
  block_set reach[MAX_BLOCKS];
  for (int block = 0; block < flow->block_count; block++)
    reach[block] = reached(&forward, ONLY(block), 0);
  for (int a = 0; a < flow->block_count; a++)
    for (int b = 0; b < a; b++)
      CHECK((flow->blocks[a].region != LO_ABSENT &&
             flow->blocks[a].region == flow->blocks[b].region) ==
            ((reach[a] & ONLY(b)) && (reach[b] & ONLY(a))));
}

static void check_flow(const lo_flow *flow) {
  block_set dominators[MAX_BLOCKS];
  solve_dominators(flow, dominators);
  check_dominators(flow, dominators);
  check_regions(flow, dominators);
  int loops = 1;
  for (int header = 0; header < flow->block_count; header++) {
    block_set tails = 0;
    lo_indices in = flow->blocks[header].in;
    for (int i = 0; i < in.count; i++) {
      lo_flow_edge edge = flow->edges[in.items[i]];
      CHECK(edge.to == header && edge.slot == i);
      tails |= dominators[edge.from] & ONLY(header) ? ONLY(edge.from) : 0;
    }
    if (tails)
      check_loop(flow, header, tails);
    loops += tails != 0;
  }
  CHECK(flow->loop_count == loops);
}

/* A fresh analysis of the same graph orders the blocks as the updated one does. */
static void check_ranks(const lo_flow *flow) {
  lo_flow fresh = empty_flow(flow->arena, flow->block_count);
  for (int e = 0; e < flow->edge_count; e++)
    lo_flow_add_edge(&fresh, flow->edges[e].from, flow->edges[e].to, flow->edges[e].kind);
  analyse(&fresh);
  CHECK(fresh.region_count == flow->region_count);
  for (int i = 1; i < fresh.order.count; i++)
    CHECK(flow->blocks[fresh.order.items[i - 1]].rank < flow->blocks[fresh.order.items[i]].rank);
}

static int add_preheaders(lo_flow *flow) {
  int before = flow->block_count;
  for (int loop = 1; loop < flow->loop_count; loop++) {
    CHECK(lo_can_have_preheader(flow, loop));
    if (lo_preheader(flow, loop) == LO_ABSENT)
      lo_add_preheader(flow, loop);
  }
  for (int loop = 1; loop < flow->loop_count; loop++) {
    lo_indices entries = lo_loop_entries(flow, loop, flow->arena);
    int preheader = lo_preheader(flow, loop);
    CHECK(entries.count == 1 && flow->edges[entries.items[0]].from == preheader);
    CHECK(preheader != LO_ENTRY && flow->blocks[preheader].out.count == 1);
  }
  return flow->block_count - before;
}

/* EDGES is like "AB BC", with A for the entry. */
static lo_flow flow_of(lo_arena *arena, int block_count, const char *edges) {
  lo_flow flow = empty_flow(arena, block_count);
  for (size_t i = 0; i < strlen(edges); i += 3)
    lo_flow_add_edge(&flow, edges[i] - 'A', edges[i + 1] - 'A', LO_EDGE_PLAIN);
  analyse(&flow);
  return flow;
}

static void check_example(lo_arena *arena) {
  enum { A, B, C, D, E, F };
  lo_flow flow = flow_of(arena, 6, "AB BC BD CD DC DE EB EF");
  CHECK(flow.loop_count == 2 && flow.loops[1].header == B && flow.loops[1].maximal_tail == E);
  CHECK(set_of(flow.loops[1].blocks) == (ONLY(B) | ONLY(C) | ONLY(D) | ONLY(E)));
  CHECK(flow.region_count == 1 && flow.blocks[C].region == 0 && flow.blocks[D].region == 0);

  lo_flow_claim claims[] = {{0},
                            {true, A, B, A, E},
                            {true, B, B, A, E},
                            {true, B, B, A, E},
                            {true, D, B, A, E},
                            {true, E, A, LO_ABSENT, LO_ABSENT}};
  CHECK(!lo_compare_dominators(&flow, claims) && !lo_compare_loops(&flow, claims));
  claims[D].idom = C;
  CHECK(strstr(lo_compare_dominators(&flow, claims), "of block 3 is block 1"));
  claims[B].latch = D;
  CHECK(strstr(lo_compare_loops(&flow, claims), "GCC has only block 3"));
  claims[B].outer_header = F;
  CHECK(strstr(lo_compare_loops(&flow, claims), "GCC has it inside the loop at block 5"));
}

/* Deep enough to overflow the stack of a recursive method, and to stall a quadratic one. */
static void check_deep_nest(lo_arena *arena) {
  enum { DEPTH = 100000 };
  lo_flow flow = empty_flow(arena, 2 * DEPTH + 1);
  for (int block = 0; block < 2 * DEPTH; block++)
    lo_flow_add_edge(&flow, block, block + 1, LO_EDGE_PLAIN);
  for (int header = 1; header <= DEPTH; header++)
    lo_flow_add_edge(&flow, 2 * DEPTH + 1 - header, header, LO_EDGE_PLAIN);
  analyse(&flow);
  CHECK(flow.loops[flow.blocks[DEPTH].loop].depth == DEPTH && flow.region_count == 0);
}

int main(void) {
  lo_arena arena = {0};
  check_example(&arena);
  check_deep_nest(&arena);
  int regions = 0;
  int preheaders = 0;
  for (unsigned seed = 1; seed <= 2000; seed++) {
    start_seed(seed);
    lo_flow flow = random_flow(&arena, MAX_BLOCKS / 2);
    check_flow(&flow);
    preheaders += add_preheaders(&flow);
    check_flow(&flow);
    check_ranks(&flow);
    regions += flow.region_count;
    lo_arena_release(&arena);
  }
  CHECK(regions > 200 && preheaders > 2000);
}
