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
  const lo_poly *stride = lo_poly_coefficient(nest->arena, node->access->offset, LO_COUNTER(loop));
  if (!lo_poly_is_constant(stride) || lo_poly_at(stride, 0) != node->type->size)
    return LO_REASON_SCATTERED_ACCESS;
  return node->type->maskable ? LO_REASON_NONE : LO_REASON_CONDITIONAL_ACCESS;
}

static bool is_comparison(lo_op op) {
  return op >= LO_OP_LT && op <= LO_OP_GE;
}

/* The way in which NODE combines its operand ARG, which carries the running value. */
static lo_op combination(const lo_statement *statement, const lo_node *node, int arg) {
  switch (node->op) {
  case LO_OP_SUB:
    return arg == 0 ? LO_OP_ADD : LO_OP_OTHER;
  case LO_OP_CONVERT:
    return node->type->kind == LO_TYPE_INTEGER &&
                   statement->nodes[node->args[0]].type->kind == LO_TYPE_INTEGER
               ? LO_OP_NONE
               : LO_OP_OTHER;
  case LO_OP_SELECT:
  case LO_OP_NOT:
    return node->op == LO_OP_SELECT || node->type->kind == LO_TYPE_BOOLEAN ? LO_OP_NONE
                                                                           : LO_OP_OTHER;
  case LO_OP_ADD:
  case LO_OP_MUL:
  case LO_OP_AND:
  case LO_OP_OR:
  case LO_OP_XOR:
    return node->op;
  case LO_OP_MIN:
  case LO_OP_MAX:
    return LO_OP_MAX;
  default:
    return is_comparison(node->op) ? LO_OP_MAX : LO_OP_OTHER;
  }
}

lo_reason lo_classify_cycle(const lo_nest *nest, const lo_statement *statement, int load) {
  bool *carries = LO_NEW(nest->arena, bool, statement->node_count);
  carries[load] = true;
  lo_op kind = LO_OP_NONE;
  for (int n = load + 1; n < statement->node_count - 1; n++) {
    const lo_node *node = &statement->nodes[n];
    for (int i = 0; node->op != LO_OP_NONE && i < LO_MAX_OPERANDS; i++) {
      if (node->args[i] < 0 || !carries[node->args[i]])
        continue;
      lo_op way = combination(statement, node, i);
      if (way == LO_OP_OTHER || (carries[n] && node->op != LO_OP_SELECT) ||
          (way && kind && way != kind))
        return LO_REASON_RECURRENCE;
      kind = way ? way : kind;
      carries[n] = true;
    }
  }
  const lo_type *type = statement->nodes[load].type;
  if (!kind || !carries[lo_statement_store(statement)->args[1]])
    return LO_REASON_RECURRENCE;
  if (type->kind != LO_TYPE_REAL)
    return LO_REASON_REDUCTION;
  if (kind == LO_OP_MAX)
    return nest->region->target.finite_math ? LO_REASON_REDUCTION : LO_REASON_ORDERED_EXTREMUM;
  return nest->region->target.may_reassociate ? LO_REASON_REDUCTION : LO_REASON_ORDERED_REDUCTION;
}
