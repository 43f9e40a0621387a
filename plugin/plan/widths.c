/* How wide a kernel's vectors can be.  Its narrowest type fills one, and that sets its lanes. */
#include "planner.h"

/* The size that NODE has in a lane, or 0 for a mask, which takes the size of what it selects. */
static int size_in_lane(const lo_planner *p, const lo_plan *kernel, const lo_node *node) {
  bool in_memory = node->access && (node->access->reference ||
                                    (p->users[node->access->array] & ~kernel->statements));
  return node->type->kind != LO_TYPE_BOOLEAN || in_memory ? node->type->size : 0;
}

lo_body lo_body_of(const lo_planner *p, const lo_plan *kernel, lo_statement *statements,
                   int count) {
  const lo_nest *nest = p->nest;
  lo_body body = {.statements = statements,
                  .spreads = LO_NEW(p->arena, const lo_spread *, count),
                  .count = count};
  bool mixed = false;
  for (int s = 0; kernel->loop >= 0 && s < count; s++) {
    const lo_spread *spreads = body.spreads[s] =
        lo_find_spreads(nest, &statements[s], kernel->loop);
    for (int n = 0; n < statements[s].node_count; n++) {
      const lo_node *node = &statements[s].nodes[n];
      int size = spreads[n] == LO_SPREAD_VECTOR ? size_in_lane(p, kernel, node) : 0;
      mixed |= (size &&
                (node->type->kind != LO_TYPE_REAL || (body.narrowest && size != body.narrowest))) ||
               (spreads[n] && (node->op == LO_OP_TEST || lo_is_conversion(node->op)));
      body.narrowest = size && (!body.narrowest || size < body.narrowest) ? size : body.narrowest;
    }
  }
  body.vector_bytes =
      mixed ? nest->region->target.mixed_vector_bytes : nest->region->target.vector_bytes;
  return body;
}

lo_body lo_find_body(const lo_planner *p, const lo_plan *kernel) {
  lo_statement *statements =
      LO_NEW(p->arena, lo_statement, __builtin_popcountll(kernel->statements));
  int count = 0;
  LO_EACH (s, kernel->statements) {
    const lo_statement *whole = &p->nest->statements[s];
    statements[count++] =
        kernel->within.count
            ? lo_statement_within(p->nest, whole,
                                  lo_domain_meet(p->arena, whole->domain, kernel->within))
            : *whole;
  }
  return lo_body_of(p, kernel, statements, count);
}
