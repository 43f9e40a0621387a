/* How each operation of a statement is carried out in a vector loop.  The planner prices what this
   says, and the emitter writes it. */
#include <stdlib.h>

#include "loopopt/depend.h"

static bool is_truth(const lo_type *type) {
  return type && type->kind == LO_TYPE_BOOLEAN;
}

static bool fits_a_signed_word(const lo_type *type) {
  return type->size < (int)sizeof(int32_t) ||
         (type->size == (int)sizeof(int32_t) && type->is_signed);
}

static bool is_logic(const lo_operation *o) {
  for (int i = 0; i < LO_MAX_OPERANDS && o->operands[i]; i++)
    if (!is_truth(o->operands[i]))
      return false;
  return o->op == LO_OP_AND || o->op == LO_OP_OR || o->op == LO_OP_XOR || o->op == LO_OP_NOT ||
         o->op == LO_OP_EQ || o->op == LO_OP_NE || o->op == LO_OP_CONVERT || o->op == LO_OP_SELECT;
}

static bool converts(const lo_operation *o) {
  const lo_type *from = o->operands[0];
  if (is_truth(o->type) || is_truth(from))
    return !is_truth(o->type);
  return o->op == LO_OP_CONVERT || fits_a_signed_word(o->op == LO_OP_TO_REAL ? from : o->type);
}

bool lo_has_vector_form(const lo_operation *o) {
  const lo_type *first = o->operands[0];
  bool known = first && o->op != LO_OP_CALL && o->type->vectorizable &&
               (!o->source || o->source->vectorizable);
  for (int i = 0; i < LO_MAX_OPERANDS && o->operands[i]; i++)
    known &= o->operands[i]->vectorizable;
  if (!known)
    return false;
  if (is_truth(o->type) && is_truth(first))
    return is_logic(o);
  if (o->op == LO_OP_SELECT)
    return is_truth(first);
  if (lo_is_conversion(o->op))
    return converts(o);
  if (o->op == LO_OP_SHIFT_LEFT || o->op == LO_OP_SHIFT_RIGHT)
    return !is_truth(o->operands[1]) && (!o->second_varies || first->shifts_lanes);
  for (int i = 0; i < LO_MAX_OPERANDS && o->operands[i]; i++)
    if (is_truth(o->operands[i]) || o->operands[i]->size != first->size)
      return false;
  return is_truth(o->type) ? o->operands[1] != NULL : o->type->size == first->size;
}

bool lo_is_interleaved(const lo_type *type, int64_t step) {
  return type->shuffles && llabs(step) > 1 && llabs(step) <= LO_MAX_INTERLEAVE;
}

bool lo_can_transpose(const lo_type *type, int lanes) {
  return type->shuffles && lanes <= LO_MAX_TRANSPOSED;
}

static bool varies_by_itself(const lo_nest *nest, const lo_statement *statement,
                             const lo_node *node, int loop) {
  if (node->poly)
    return (lo_poly_loops(node->poly) & LO_LOOP_BIT(loop)) != 0;
  if (!node->access || !node->access->offset)
    return false;
  return (lo_access_loops(nest, node->access) & LO_LOOP_BIT(loop)) ||
         lo_access_same(node->access, lo_statement_store(statement)->access);
}

static lo_spread spread_of(const lo_nest *nest, const lo_statement *statement,
                           const lo_spread *spreads, int n, int loop) {
  const lo_node *node = &statement->nodes[n];
  lo_operation operation = {.op = node->op,
                            .source = node->source,
                            .type = node->type,
                            .second_varies = node->args[1] >= 0 && spreads[node->args[1]]};
  bool varies =
      varies_by_itself(nest, statement, node, loop) || (node->when >= 0 && spreads[node->when]);
  for (int i = 0; i < LO_MAX_OPERANDS; i++) {
    operation.operands[i] = node->args[i] < 0 ? NULL : statement->nodes[node->args[i]].type;
    varies |= node->args[i] >= 0 && spreads[node->args[i]];
  }
  if (!varies)
    return LO_SPREAD_NONE;
  if ((lo_is_rare_call(node) ||
       (node->source && node->source->iteration && node->op == LO_OP_CALL)) &&
      node->type->vectorizable)
    return LO_SPREAD_VECTOR;
  if (node->access && !node->access->offset && node->type->vectorizable &&
      lo_loads_consecutively(nest, statement, n, loop))
    return LO_SPREAD_VECTOR;
  bool in_vectors = node->access || node->poly
                        ? node->type->vectorizable && (!node->access || node->access->offset)
                        : lo_has_vector_form(&operation);
  return in_vectors ? LO_SPREAD_VECTOR : LO_SPREAD_LANES;
}

/* Loading a scalar, or adding to an address, is cheaper than taking it out of a vector. */
static bool is_cheap_in_scalars(const lo_node *node) {
  if (node->op == LO_OP_LOAD)
    return node->when < 0 && node->access->reference;
  return node->when < 0 && node->type->kind != LO_TYPE_REAL &&
         (node->op == LO_OP_INDEX || node->op == LO_OP_CONVERT || node->op == LO_OP_ADD ||
          node->op == LO_OP_MUL || node->op == LO_OP_SHIFT_LEFT);
}

/* What only feeds the addresses of whole vectors is needed for one lane. */
static void keep_first_lanes(const lo_nest *nest, const lo_statement *statement,
                             lo_spread *spreads) {
  bool *first = LO_NEW(nest->arena, bool, statement->node_count),
       *all = LO_NEW(nest->arena, bool, statement->node_count);
  for (int n = statement->node_count - 1; n >= 0; n--) {
    const lo_node *node = &statement->nodes[n];
    bool once = first[n] && !all[n],
         is_vector_load = node->op == LO_OP_LOAD && spreads[n] == LO_SPREAD_VECTOR;
    spreads[n] = once ? LO_SPREAD_NONE : spreads[n];
    for (int i = 0; node->op != LO_OP_NONE && i < LO_MAX_INPUTS; i++)
      if (lo_node_input(node, i) >= 0)
        (once || (is_vector_load && i == 0) ? first : all)[lo_node_input(node, i)] = true;
  }
}

const lo_spread *lo_find_spreads(const lo_nest *nest, const lo_statement *statement, int loop) {
  int count = statement->node_count;
  lo_spread *spreads = LO_NEW(nest->arena, lo_spread, count);
  bool *in_vector_use = LO_NEW(nest->arena, bool, count);
  for (int n = 0; n < count; n++)
    if (statement->nodes[n].op != LO_OP_NONE)
      spreads[n] = spread_of(nest, statement, spreads, n, loop);
  for (int n = count - 1; n >= 0; n--) {
    const lo_node *node = &statement->nodes[n];
    if (spreads[n] == LO_SPREAD_VECTOR && !in_vector_use[n] && is_cheap_in_scalars(node))
      spreads[n] = LO_SPREAD_LANES;
    for (int i = 0; spreads[n] == LO_SPREAD_VECTOR && i < LO_MAX_OPERANDS; i++)
      if (node->args[i] >= 0)
        in_vector_use[node->args[i]] = true;
  }
  keep_first_lanes(nest, statement, spreads);
  return spreads;
}
