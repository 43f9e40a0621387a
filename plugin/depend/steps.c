/* Addresses that are computed from data, but move by a constant from one count of a loop to the
   next:

       b[column[k]*m + j]       in the loop over j

   The step of each node is found from those of its operands.  Arithmetic as wide as an address may
   wrap, since the address does too; any narrower must be of a type in which it cannot. */
#include "loopopt/depend.h"

#define NO_STEP INT64_MIN

static bool is_written_in(const lo_nest *nest, int array, int loop) {
  LO_EACH (s, lo_statements_in(nest, loop))
    if (lo_statement_store(&nest->statements[s])->access->array == array)
      return true;
  return false;
}

static int64_t step_of_arithmetic(const lo_node *nodes, const lo_node *node, const int64_t *steps) {
  int64_t first = steps[node->args[0]], second = steps[node->args[1]], factor = 0, step = 0;
  if (node->op == LO_OP_ADD)
    return __builtin_add_overflow(first, second, &step) ? NO_STEP : step;
  if (node->op == LO_OP_SUB)
    return __builtin_sub_overflow(first, second, &step) ? NO_STEP : step;
  if (!lo_is_integer_constant(&nodes[node->args[first ? 1 : 0]], &factor))
    return NO_STEP;
  return __builtin_mul_overflow(first ? first : second, factor, &step) ? NO_STEP : step;
}

static int64_t step_of(const lo_nest *nest, const lo_node *nodes, int n, const int64_t *steps,
                       int loop) {
  const lo_node *node = &nodes[n];
  bool fixed = true, is_wide = node->type->bits == nest->region->index_type->bits;
  for (int i = 0; i < LO_MAX_INPUTS; i++) {
    int64_t step = lo_node_input(node, i) < 0 ? 0 : steps[lo_node_input(node, i)];
    if (step == NO_STEP)
      return NO_STEP;
    fixed &= !step;
  }
  if (node->access)
    return fixed &&
                   !(node->access->offset &&
                     (lo_access_loops(nest, node->access) & LO_LOOP_BIT(loop))) &&
                   !is_written_in(nest, node->access->array, loop)
               ? 0
               : NO_STEP;
  if (node->poly && (lo_poly_loops(node->poly) & LO_LOOP_BIT(loop))) {
    const lo_poly *step = lo_poly_coefficient(nest->arena, node->poly, LO_COUNTER(loop));
    return node->op == LO_OP_INDEX && (node->exact || is_wide) && lo_poly_is_constant(step)
               ? lo_poly_at(step, 0)
               : NO_STEP;
  }
  if (fixed)
    return 0;
  if (node->when >= 0 ||
      (node->type->kind != LO_TYPE_INTEGER && node->type->kind != LO_TYPE_POINTER))
    return NO_STEP;
  if (node->op == LO_OP_CONVERT)
    return is_wide ? steps[node->args[0]] : NO_STEP;
  bool is_linear = node->op == LO_OP_ADD || node->op == LO_OP_SUB || node->op == LO_OP_MUL;
  return is_linear && (is_wide || !node->type->wraps) ? step_of_arithmetic(nodes, node, steps)
                                                      : NO_STEP;
}

bool lo_loads_consecutively(const lo_nest *nest, const lo_statement *statement, int load,
                            int loop) {
  const lo_node *node = &statement->nodes[load];
  if (node->op != LO_OP_LOAD || node->when >= 0)
    return false;
  int64_t *steps = LO_NEW(nest->arena, int64_t, load);
  for (int n = 0; n <= node->args[0]; n++)
    if (statement->nodes[n].op != LO_OP_NONE)
      steps[n] = step_of(nest, statement->nodes, n, steps, loop);
  return steps[node->args[0]] == node->type->size;
}
