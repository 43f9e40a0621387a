/* Partial vectorization: take costly work out of a statement that must stay scalar.

       s = s*k + x[i]/y[i];             t = x[i]/y[i];  s = s*k + t;

   A node is bound to a scalar loop if it is on a recurrence, has no vector form, or uses a node
   that is bound.  Its other operands can run in vectors beforehand. */
#include "rewrites.h"

/* Cheaper work is hidden beside a recurrence anyway. */
#define COSTLY_CYCLES 3.0

/* For each node of statement S, whether it reads what S or a later one wrote in the iterations
   before. */
static bool *find_recurrences(const lo_rewrite_input *in, int s) {
  const lo_statement *statement = &in->nest->statements[s];
  bool *recurs = LO_NEW(in->nest->arena, bool, statement->node_count);
  for (int i = 0; i < in->graph.count; i++) {
    const lo_dependence *d = &in->graph.items[i];
    if (d->to == s && d->from >= s && d->carrier == statement->loop &&
        d->kind != LO_DEPENDENCE_ANTI)
      recurs[d->sink] = true;
  }
  return recurs;
}

static void mark_costly_work(const lo_rewrite_input *in, int s, lo_node_marks *marks) {
  const lo_statement *statement = &in->nest->statements[s];
  bool *bound = find_recurrences(in, s);
  double *cycles = LO_NEW(in->nest->arena, double, statement->node_count);
  double costly = in->ignore_cost ? COSTLY_CYCLES / 4 : COSTLY_CYCLES;
  for (int n = 0; n < statement->node_count; n++) {
    const lo_node *node = &statement->nodes[n];
    if (node->op == LO_OP_NONE || node->loop != statement->loop)
      continue;
    bound[n] |= lo_vector_obstacle(in->nest, node, statement->loop) != LO_REASON_NONE ||
                (node->when >= 0 && bound[node->when]);
    cycles[n] = in->cycles(node);
    for (int i = 0; i < LO_MAX_OPERANDS; i++)
      if (node->args[i] >= 0) {
        bound[n] |= bound[node->args[i]];
        cycles[n] += cycles[node->args[i]];
      }
    for (int i = 0; bound[n] && i < LO_MAX_OPERANDS; i++) {
      int arg = node->args[i];
      if (arg >= 0 && !bound[arg] && statement->nodes[arg].type->kind != LO_TYPE_BOOLEAN &&
          cycles[arg] >= costly)
        lo_mark_node(in->nest, marks, s, arg);
    }
  }
}

lo_nest *lo_split_work(const lo_rewrite_input *in) {
  lo_node_marks marks = {0};
  for (int s = 0; s < in->nest->statement_count; s++)
    if (in->nest->statements[s].loop >= 0)
      mark_costly_work(in, s, &marks);
  return lo_extract_values(in->nest, &marks);
}
