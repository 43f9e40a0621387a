/* How wide a kernel's vectors can be.  Its narrowest type fills one, and that sets its lanes. */
#include "planner.h"

/* The size that NODE has in a lane, or 0 for a mask, which takes the size of what it selects. */
static int size_in_lane(const lo_planner *p, const lo_plan *kernel, const lo_node *node) {
  bool in_memory = node->access && (node->access->reference ||
                                    (p->users[node->access->array] & ~kernel->statements));
  return node->type->kind != LO_TYPE_BOOLEAN || in_memory ? node->type->size : 0;
}

lo_body lo_find_body(const lo_planner *p, const lo_plan *kernel) {
  const lo_nest *nest = p->nest;
  int count = __builtin_popcountll(kernel->statements);
  lo_body body = {.statements = LO_NEW(p->arena, lo_statement, count),
                  .spreads = LO_NEW(p->arena, const lo_spread *, count)};
  bool mixed = false;
  LO_EACH (s, kernel->statements) {
    lo_statement statement = nest->statements[s];
    if (kernel->within.count)
      statement = lo_statement_within(nest, &statement,
                                      lo_domain_meet(p->arena, statement.domain, kernel->within));
    const lo_spread *spreads =
        kernel->loop < 0 ? NULL : lo_find_spreads(nest, &statement, kernel->loop);
    for (int n = 0; spreads && n < statement.node_count; n++) {
      const lo_node *node = &statement.nodes[n];
      int size = spreads[n] == LO_SPREAD_VECTOR ? size_in_lane(p, kernel, node) : 0;
      mixed |= (size &&
                (node->type->kind != LO_TYPE_REAL || (body.narrowest && size != body.narrowest))) ||
               (spreads[n] && (node->op == LO_OP_TEST || lo_is_conversion(node->op)));
      body.narrowest = size && (!body.narrowest || size < body.narrowest) ? size : body.narrowest;
    }
    body.statements[body.count] = statement;
    body.spreads[body.count++] = spreads;
  }
  body.vector_bytes =
      mixed ? nest->region->target.mixed_vector_bytes : nest->region->target.vector_bytes;
  return body;
}
