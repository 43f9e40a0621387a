/* How wide a kernel's vectors can be.  Its narrowest type fills one, and that sets its lanes. */
#include <stdlib.h>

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

/* Whether the jammed copies of the load NODE read along rows that KERNEL's loop walks down. */
static bool loads_a_square(const lo_nest *nest, const lo_plan *kernel, const lo_node *node) {
  int64_t stride = 0, size = node->type->size;
  if (!node->access->reference ||
      (lo_has_constant_stride(nest, node->access, kernel->loop, &stride) &&
       llabs(stride) <= LO_MAX_INTERLEAVE * size))
    return false;
  for (int j = 0; j < kernel->jam_count; j++)
    if (kernel->jams[j].factor >= LO_MAX_TRANSPOSED &&
        lo_has_constant_stride(nest, node->access, kernel->jams[j].loop, &stride) && stride == size)
      return true;
  return false;
}

/* Half vectors that are transposed beat whole ones that are loaded a lane at a time. */
static bool transposes_at_half_width(const lo_nest *nest, const lo_plan *kernel,
                                     const lo_body *body) {
  int half = body->vector_bytes / 2;
  for (int s = 0; half > LO_LEAST_VECTOR_BYTES && s < body->count; s++)
    for (int n = 0; n < body->statements[s].node_count; n++) {
      const lo_node *node = &body->statements[s].nodes[n];
      if (node->op == LO_OP_LOAD && half == LO_MAX_TRANSPOSED * node->type->size &&
          lo_can_transpose(node->type, LO_MAX_TRANSPOSED) && loads_a_square(nest, kernel, node))
        return true;
    }
  return false;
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
  lo_body body = lo_body_of(p, kernel, statements, count);
  if (kernel->jam_count && !kernel->block && transposes_at_half_width(p->nest, kernel, &body))
    body.vector_bytes /= 2;
  return body;
}
