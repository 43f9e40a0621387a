/* The flow analysis as text and as a Graphviz drawing. */
#include "loopopt/flow.h"

static void print_blocks(FILE *out, const char *title, lo_indices blocks) {
  fputs(title, out);
  for (int i = 0; i < blocks.count; i++)
    fprintf(out, " %d", blocks.items[i]);
}

static void print_edges(FILE *out, const lo_flow *flow, const char *title, lo_indices edges) {
  fputs(title, out);
  for (int i = 0; i < edges.count; i++)
    fprintf(out, " %d->%d", flow->edges[edges.items[i]].from, flow->edges[edges.items[i]].to);
}

void lo_print_flow(FILE *out, const lo_flow *flow) {
  for (int i = 1; i < flow->order.count; i++) {
    const lo_flow_block *block = &flow->blocks[flow->order.items[i]];
    fprintf(out, "block %d: immediate dominator %d", flow->order.items[i], block->idom);
    print_edges(out, flow, "; in", block->in);
    print_edges(out, flow, "; out", block->out);
    if (block->region != LO_ABSENT)
      fprintf(out, "; irreducible region %d", block->region + 1);
    fputc('\n', out);
  }
  for (int index = 1; index < flow->loop_count; index++) {
    lo_arena arena = {0};
    const lo_natural_loop *loop = &flow->loops[index];
    fprintf(out, "loop at block %d: depth %d", loop->header, loop->depth);
    print_blocks(out, "; blocks", lo_loop_blocks(flow, index, &arena));
    print_blocks(out, "; tails", loop->tails);
    fprintf(out, "; maximal tail %d", loop->maximal_tail);
    print_edges(out, flow, "; exits", lo_loop_exits(flow, index, &arena));
    fputc('\n', out);
    lo_arena_release(&arena);
  }
}

/* Each loop is a cluster inside that of its parent. */
static void draw_blocks(FILE *out, const lo_flow *flow) {
  for (int index = 0; index < flow->loop_count; index++) {
    const lo_natural_loop *loop = &flow->loops[index];
    if (index != LO_FUNCTION)
      fprintf(out, "  subgraph cluster_%d {\n  label=\"loop at block %d\";\n", index, loop->header);
    for (int i = 0; i < loop->blocks.count; i++) {
      int block = loop->blocks.items[i];
      bool irreducible = flow->blocks[block].region != LO_ABSENT;
      fprintf(out, "  %d%s;\n", block, irreducible ? " [style=filled, fillcolor=orange]" : "");
    }
    int next_depth = index + 1 < flow->loop_count ? flow->loops[index + 1].depth : 1;
    for (int depth = loop->depth; depth >= next_depth; depth--)
      fputs("  }\n", out);
  }
}

void lo_print_flow_dot(FILE *out, const lo_flow *flow) {
  fputs("digraph flow {\n  node [shape=box];\n"
        "  label=\"red: back edge; dotted: immediate dominator; orange: irreducible\";\n",
        out);
  draw_blocks(out, flow);
  for (int edge = 0; edge < flow->edge_count; edge++)
    fprintf(out, "  %d -> %d%s;\n", flow->edges[edge].from, flow->edges[edge].to,
            lo_is_back_edge(flow, edge) ? " [color=red]" : "");
  for (int block = 0; block < flow->block_count; block++)
    if (flow->blocks[block].idom != LO_ABSENT)
      fprintf(out, "  %d -> %d [style=dotted, color=blue, constraint=false];\n",
              flow->blocks[block].idom, block);
  fputs("}\n", out);
}
