/* Fold the tests on counters that a part of the iteration space decides. */
#include "loopopt/nest.h"

/* 1 or 0 for a truth value that has been folded, else -1. */
static int truth(const lo_node *nodes, int n) {
  return n >= 0 && nodes[n].op == LO_OP_CONSTANT ? nodes[n].constant != 0 : -1;
}

static int make_constant(lo_node *nodes, int n, bool value) {
  nodes[n] = lo_node_make(LO_OP_CONSTANT, nodes[n].type, nodes[n].loop, nodes[n].domain);
  nodes[n].constant = value;
  return n;
}

/* The node that takes the place of node N. */
static int fold(const lo_nest *nest, lo_node *nodes, int n, lo_domain domain) {
  const lo_node *node = &nodes[n];
  int first = truth(nodes, node->args[0]), second = truth(nodes, node->args[1]);
  switch (node->op) {
  case LO_OP_TEST: {
    lo_answer answer = lo_domain_decide(nest->facts, domain, node->poly);
    return answer == LO_MAYBE ? n : make_constant(nodes, n, answer == LO_YES);
  }
  case LO_OP_NOT:
    return first < 0 ? n : make_constant(nodes, n, !first);
  case LO_OP_AND:
  case LO_OP_OR:
    if (first >= 0)
      return node->args[first == (node->op == LO_OP_AND)];
    return second >= 0 ? node->args[second != (node->op == LO_OP_AND)] : n;
  case LO_OP_SELECT:
    return first < 0 ? n : node->args[first ? 1 : 2];
  default:
    return n;
  }
}

lo_statement lo_statement_within(const lo_nest *nest, const lo_statement *statement,
                                 lo_domain domain) {
  int count = statement->node_count;
  bool has_test = false;
  for (int n = 0; n < count; n++)
    has_test |= statement->nodes[n].op == LO_OP_TEST;
  if (!has_test)
    return *statement;

  lo_statement result = *statement;
  lo_node *nodes = result.nodes =
      lo_copy(nest->arena, statement->nodes, (size_t)count, sizeof(lo_node));
  int *stands = LO_NEW(nest->arena, int, count);
  for (int n = 0; n < count; n++) {
    lo_renumber_inputs(&nodes[n], stands);
    if (truth(nodes, nodes[n].when) == 1)
      nodes[n].when = -1;
    stands[n] = fold(nest, nodes, n, domain);
  }
  if (truth(nodes, nodes[count - 1].when) == 0)
    nodes[count - 1].op = LO_OP_NONE;
  lo_drop_unused_nodes(nest->arena, nodes, count);
  return result;
}
