/* The table of rewrites, in the order in which they are tried.  Each may leave unused nodes behind,
   which are removed here, since the planner takes a statement's size for its length in code. */
#include "rewrites.h"

const lo_rewrite lo_rewrites[LO_REWRITE_COUNT] = {
    {"recompute", LO_TRANSFORM_RECOMPUTE, LO_NEED_SCALAR_SOURCE, lo_recompute_values},
    {"split-loads", LO_TRANSFORM_SPLIT_NODES, LO_NEED_SCALAR_SOURCE, lo_split_loads},
    {"split-work", LO_TRANSFORM_DISTRIBUTE, LO_NEED_SCALAR_SOURCE, lo_split_work},
    {"sink", LO_TRANSFORM_INTERCHANGE, LO_NEED_SCALAR_SOURCE, lo_sink_statements},
    /* In a vector loop the forwarded value would only move from the array to a buffer. */
    {"forward", LO_TRANSFORM_FORWARD, LO_NEED_SCALAR_PLAN, lo_forward_stores},
    {"reroll", LO_TRANSFORM_REROLL, LO_NEED_SCALAR_SOURCE, lo_reroll_loops},
    {"narrow", LO_TRANSFORM_NARROW, LO_NEED_SCALAR_SOURCE, lo_narrow_integers},
    {"index-range", LO_TRANSFORM_VERSION, LO_NEED_SCALAR_SOURCE, lo_bound_indexed_arrays},
    {"pack", LO_TRANSFORM_PACK, LO_NEED_NOTHING, lo_pack_panels},
    {"promote", LO_TRANSFORM_PACK, LO_NEED_SCALAR_SOURCE, lo_promote_elements},
};

static void compact(const lo_nest *nest, lo_statement *statement) {
  const lo_statement old = *statement;
  int last = old.node_count - 1, first_unused = 0;
  while (first_unused < last && old.nodes[first_unused].op != LO_OP_NONE)
    first_unused++;
  if (first_unused == last || old.nodes[last].op == LO_OP_NONE)
    return;
  int *numbers = LO_NEW(nest->arena, int, old.node_count);
  statement->nodes = NULL;
  statement->node_count = 0;
  for (int n = 0; n <= last; n++) {
    lo_node node = old.nodes[n];
    if (node.op == LO_OP_NONE)
      continue;
    lo_renumber_inputs(&node, numbers);
    numbers[n] = lo_append_node(nest, statement, node);
  }
}

const lo_nest *lo_apply_rewrite(const lo_rewrite *rewrite, const lo_rewrite_input *in) {
  lo_nest *nest = rewrite->apply(in);
  if (!nest || !nest->statement_count)
    return NULL;
  for (int s = 0; s < nest->statement_count; s++)
    compact(nest, &nest->statements[s]);
  return nest;
}
