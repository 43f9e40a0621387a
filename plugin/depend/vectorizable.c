/* What a vectorizer can make of a statement, dependences aside. */
#include <stdlib.h>

#include "loopopt/depend.h"

lo_statement_set lo_statements_in(const lo_nest *nest, int loop) {
  lo_statement_set set = 0;
  for (int s = 0; s < nest->statement_count; s++)
    if (loop < 0 || (lo_nest_around(nest, nest->statements[s].loop) & LO_LOOP_BIT(loop)))
      set |= LO_STATEMENT_BIT(s);
  return set;
}

int lo_vector_lanes(const lo_nest *nest, lo_statement_set statements) {
  int size = 0;
  LO_EACH (s, statements)
    for (int n = 0; n < nest->statements[s].node_count; n++) {
      const lo_node *node = &nest->statements[s].nodes[n];
      if ((node->op == LO_OP_LOAD || node->op == LO_OP_STORE) && node->type->size > size)
        size = node->type->size;
    }
  int lanes = size ? nest->region->target.vector_bytes / size : 1;
  return lanes > 1 ? lanes : 1;
}

lo_reason lo_vector_obstacle(const lo_nest *nest, const lo_node *node, int loop) {
  if (node->op == LO_OP_NONE || node->op == LO_OP_EXTERNAL)
    return LO_REASON_NONE;
  if (!node->type->vectorizable || (!node->access && node->source && !node->source->vectorizable))
    return LO_REASON_NO_VECTOR_OPERATION;
  if (!node->access || !node->access->reference)
    return LO_REASON_NONE;
  if (!node->access->offset)
    return node->op == LO_OP_STORE || node->when >= 0 ? LO_REASON_INDIRECT_SUBSCRIPT
                                                      : LO_REASON_NONE;
  if (node->when < 0 || (node->op == LO_OP_LOAD && node->access->readable))
    return LO_REASON_NONE;
  int64_t stride = 0;
  if (!lo_has_constant_stride(nest, node->access, loop, &stride) || stride != node->type->size)
    return LO_REASON_SCATTERED_ACCESS;
  return node->type->maskable ? LO_REASON_NONE : LO_REASON_CONDITIONAL_ACCESS;
}
