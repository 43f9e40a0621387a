/* A statement just after a triangular loop becomes one more iteration of it.

       for (j) { for (k < j) x[j] -= x[k] * u[k][j];  x[j] /= u[j][j]; }

   With the division at k = j the nest is perfect, and k can go outside.  Nothing changes its
   order.  The statement lies beyond the domain of its new loop, and its nodes keep their old one.
 */
#include "rewrites.h"

static bool uses_variable(const lo_statement *statement) {
  for (int n = 0; n < statement->node_count; n++)
    if (statement->nodes[n].op != LO_OP_NONE && statement->nodes[n].access &&
        !statement->nodes[n].access->reference)
      return true;
  return false;
}

lo_nest *lo_sink_statements(const lo_rewrite_input *in) {
  const lo_nest *nest = in->nest;
  lo_nest *sunk = NULL;
  for (int s = 1; s < nest->statement_count; s++) {
    const lo_statement *statement = &nest->statements[s];
    int loop = nest->statements[s - 1].loop;
    if (loop < 0 || statement->loop < 0 || nest->loops[loop].parent != statement->loop ||
        nest->loops[loop].clipped || uses_variable(statement))
      continue;
    const lo_nest_loop *inner = &nest->loops[loop];
    bool feeds_back = false;
    for (int i = 0; i < in->graph.count; i++)
      feeds_back |= in->graph.items[i].from == s && in->graph.items[i].carrier == statement->loop &&
                    nest->statements[in->graph.items[i].to].loop == loop;
    if (!feeds_back)
      continue;
    sunk = sunk ? sunk : lo_nest_copy(nest);
    const lo_poly *beyond = lo_poly_sub(nest->arena, lo_poly_symbol(nest->arena, LO_COUNTER(loop)),
                                        lo_poly_scale(nest->arena, inner->upper, 1, 1));
    lo_statement *moved = &sunk->statements[s];
    moved->loop = loop;
    moved->domain = lo_domain_with(nest->arena, lo_domain_with(nest->arena, moved->domain, beyond),
                                   lo_poly_scale(nest->arena, beyond, -1, 0));
  }
  return sunk;
}
