/* Control flow, computed from nothing but blocks and edges: dominators, natural loops, irreducible
   regions and preheaders.  Blocks, edges and loops are indices. */
#ifndef LOOPOPT_FLOW_H
#define LOOPOPT_FLOW_H

#include <stdbool.h>
#include <stdio.h>

#include "loopopt/arena.h"

enum {
  LO_ABSENT = -1,  /* no block, edge, loop, statement or value */
  LO_ENTRY = 0,    /* the block where the function starts; no edge leads to it */
  LO_FUNCTION = 0, /* the root of the loop tree, which is no loop itself */
};

typedef struct lo_indices {
  int *items;
  int count;
} lo_indices;

void lo_indices_add(lo_arena *arena, lo_indices *list, int item);

typedef enum lo_edge_kind {
  LO_EDGE_PLAIN,
  LO_EDGE_SEALED,  /* no code can be added to the end of its source, but the edge can be split */
  LO_EDGE_FIXED,   /* cannot be split: an exception or an asm goto */
  LO_EDGE_ABNORMAL /* likewise, and bars GCC from seeing a loop: computed goto, longjmp */
} lo_edge_kind;

typedef struct lo_flow_edge {
  int from, to;
  int slot; /* its place among the edges into TO */
  lo_edge_kind kind;
} lo_flow_edge;

typedef struct lo_flow_block {
  lo_indices in, out; /* edges */

  /* Numbers are handed out in steps of two, which leaves room for a preheader before any block. */
  int rank;                  /* grows in reverse postorder; LO_ABSENT if unreachable */
  int tree_first, tree_last; /* the block's subtree, in a preorder of the dominator tree */

  int idom;   /* LO_ABSENT for the entry and for unreachable blocks */
  int loop;   /* the innermost one; LO_ABSENT if unreachable */
  int region; /* the irreducible region, or LO_ABSENT */
} lo_flow_block;

/* Loops are numbered in preorder: those inside loop L are L + 1 to its LAST. */
typedef struct lo_natural_loop {
  int header, parent, last, depth;
  lo_indices tails;  /* the sources of its back edges */
  int maximal_tail;  /* the last of them in reverse postorder */
  lo_indices blocks; /* those in no inner loop */
} lo_natural_loop;

typedef struct lo_flow {
  lo_arena *arena;
  lo_flow_block *blocks;
  lo_flow_edge *edges;
  lo_natural_loop *loops;
  int block_count, edge_count, loop_count, region_count;
  lo_indices order; /* the reachable blocks in reverse postorder, without preheaders added since */
} lo_flow;

/* Building the graph.  Start from a zeroed lo_flow with an arena. */
int lo_flow_add_block(lo_flow *flow);
int lo_flow_add_edge(lo_flow *flow, int from, int to, lo_edge_kind kind);

/* Each fills in its part of the graph, once; the second needs the first. */
void lo_find_dominators(lo_flow *flow);
void lo_find_loops(lo_flow *flow);

/* Constant-time questions.  An unreachable block dominates nothing and is in no loop. */
bool lo_is_reachable(const lo_flow *flow, int block);
bool lo_dominates(const lo_flow *flow, int above, int below);
bool lo_properly_dominates(const lo_flow *flow, int above, int below);
bool lo_is_back_edge(const lo_flow *flow, int edge);
bool lo_loop_encloses(const lo_flow *flow, int outer, int inner); /* or is the same loop */
bool lo_loop_has_block(const lo_flow *flow, int loop, int block);

/* These include the inner loops, and take time in proportion to the loop. */
lo_indices lo_loop_blocks(const lo_flow *flow, int loop, lo_arena *arena);
lo_indices lo_loop_exits(const lo_flow *flow, int loop, lo_arena *arena);

/* The edges into the loop from outside. */
lo_indices lo_loop_entries(const lo_flow *flow, int loop, lo_arena *arena);

/* The block that takes all the loop's entries and leads only to its header, or LO_ABSENT. */
int lo_preheader(const lo_flow *flow, int loop);
bool lo_can_have_preheader(const lo_flow *flow, int loop);

/* Gives a preheader to a loop that can have one and has none, and returns it.  Dominators, loops
   and regions are updated in place. */
int lo_add_preheader(lo_flow *flow, int loop);

/* What the compiler believes about one block, in blocks or LO_ABSENT. */
typedef struct lo_flow_claim {
  bool made; /* false for a block that the compiler does not analyse */
  int idom;
  int header;       /* of the innermost loop; LO_ENTRY outside all loops */
  int outer_header; /* for a header: that of the loop around its own */
  int latch;        /* for a header: its only tail, if the compiler names one */
} lo_flow_claim;

/* The first difference from CLAIMS, which has an element for each block, in words; or NULL. */
const char *lo_compare_dominators(const lo_flow *flow, const lo_flow_claim *claims);
const char *lo_compare_loops(const lo_flow *flow, const lo_flow_claim *claims);

void lo_print_flow(FILE *out, const lo_flow *flow);

/* The edges, the dominator tree and the loops, for Graphviz. */
void lo_print_flow_dot(FILE *out, const lo_flow *flow);

#endif
