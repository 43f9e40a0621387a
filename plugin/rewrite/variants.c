/* Other ways to divide the same nest into statements.  None changes the order of anything; they
   give the planner more freedom to. */
#include "../plan/planner.h"

/* Cheaper work is hidden beside a recurrence anyway. */
#define COSTLY_CYCLES 3.0

/* Node splitting.  In  a[i] = ...; b[i] = a[i] * a[i+1];  the load of a[i+1] closes a cycle, which
   opens when the load is a statement of its own and can go first. */
lo_nest *lo_with_loads_apart(const lo_planner *p) {
  const lo_nest *nest = p->nest;
  bool *apart = LO_NEW(p->arena, bool, nest->body_count);
  bool carried = false;
  for (int i = 0; i < p->graph.count; i++) {
    const lo_dependence *d = &p->graph.items[i];
    const lo_statement *reader = &nest->statements[d->from];
    const lo_node *load = &reader->nodes[d->source];
    if (d->from == d->to || reader->loop != nest->statements[d->to].loop ||
        (d->carrier >= 0 && d->carrier != reader->loop))
      continue;
    carried |= d->carrier >= 0 && d->from > d->to;
    if (d->kind == LO_DEPENDENCE_ANTI && load->access->reference && load->origin >= 0 &&
        nest->body[load->origin].op == LO_OP_LOAD)
      apart[load->origin] = true;
  }
  return carried ? lo_nest_divide(nest, apart) : NULL;
}

/* Mark in APART the costly operands of the nodes of statement S that must stay in a scalar loop. */
static bool find_costly_work(const lo_planner *p, int s, bool *apart) {
  const lo_statement *statement = &p->nest->statements[s];
  bool *bound = LO_NEW(p->arena, bool, statement->node_count);
  double *cycles = LO_NEW(p->arena, double, statement->node_count);
  for (int i = 0; i < p->graph.count; i++) {
    const lo_dependence *d = &p->graph.items[i];
    if (d->to == s && d->from >= s && d->carrier == statement->loop &&
        d->kind != LO_DEPENDENCE_ANTI)
      bound[d->sink] = true;
  }
  bool found = false;
  for (int n = 0; n < statement->node_count; n++) {
    const lo_node *node = &statement->nodes[n];
    if (node->op == LO_OP_NONE || node->loop != statement->loop)
      continue;
    bound[n] |= lo_vector_obstacle(p->nest, node, statement->loop) != LO_REASON_NONE ||
                (node->when >= 0 && bound[node->when]);
    cycles[n] = lo_node_cycles(node);
    for (int i = 0; i < LO_MAX_OPERANDS; i++)
      if (node->args[i] >= 0) {
        bound[n] |= bound[node->args[i]];
        cycles[n] += cycles[node->args[i]];
      }
    for (int i = 0; bound[n] && i < LO_MAX_OPERANDS; i++) {
      int arg = node->args[i];
      if (arg >= 0 && !bound[arg] && statement->nodes[arg].origin >= 0 &&
          statement->nodes[arg].type->kind != LO_TYPE_BOOLEAN &&
          cycles[arg] >= (p->policy.ignore_cost ? COSTLY_CYCLES / 4 : COSTLY_CYCLES))
        found = apart[statement->nodes[arg].origin] = true;
    }
  }
  return found;
}

/* Partial vectorization.  In  s = s*k + x[i]/y[i];  the division can run in vectors beforehand. */
lo_nest *lo_with_work_apart(const lo_planner *p) {
  bool *apart = LO_NEW(p->arena, bool, p->nest->body_count);
  bool found = false;
  for (int s = 0; s < p->nest->statement_count; s++)
    found |= p->nest->statements[s].loop >= 0 && find_costly_work(p, s, apart);
  return found ? lo_nest_divide(p->nest, apart) : NULL;
}

static bool uses_variable(const lo_statement *statement) {
  for (int n = 0; n < statement->node_count; n++)
    if (statement->nodes[n].op != LO_OP_NONE && statement->nodes[n].access &&
        !statement->nodes[n].access->reference)
      return true;
  return false;
}

/* A statement just after a triangular loop becomes one more iteration of it:

       for (j) { for (k < j) x[j] -= x[k] * u[k][j];  x[j] /= u[j][j]; }

   With the division at k = j the nest is perfect, and k can go outside. */
lo_nest *lo_with_statements_sunk(const lo_planner *p) {
  const lo_nest *nest = p->nest;
  lo_nest *sunk = NULL;
  for (int s = 1; s < nest->statement_count; s++) {
    const lo_statement *statement = &nest->statements[s];
    int loop = nest->statements[s - 1].loop;
    if (loop < 0 || statement->loop < 0 || nest->loops[loop].parent != statement->loop ||
        uses_variable(statement))
      continue;
    const lo_nest_loop *inner = &nest->loops[loop];
    bool feeds_back = false;
    for (int i = 0; i < p->graph.count; i++)
      feeds_back |= p->graph.items[i].from == s && p->graph.items[i].carrier == statement->loop &&
                    nest->statements[p->graph.items[i].to].loop == loop;
    if (!feeds_back)
      continue;
    sunk = sunk ? sunk : lo_nest_copy(nest);
    const lo_poly *beyond = lo_poly_sub(p->arena, lo_poly_symbol(p->arena, LO_COUNTER(loop)),
                                        lo_poly_scale(p->arena, inner->upper, 1, 1));
    lo_statement *moved = &sunk->statements[s];
    moved->loop = loop;
    moved->domain = lo_domain_with(p->arena, lo_domain_with(p->arena, moved->domain, beyond),
                                   lo_poly_scale(p->arena, beyond, -1, 0));
  }
  return sunk;
}
