/* Reductions: statements that combine what their place held with other values, in one associative
   way.  The path from that load to the store is followed node by node. */
#include "loopopt/depend.h"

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

/* The operation by which NODE passes on a result of TYPE through the operands in CARRIED (a bit
   each), such that lanes can keep partial results.  LO_OP_NONE if it only hands it on, and
   LO_OP_OTHER if it does anything else. */
static lo_op step_of(const lo_node *node, unsigned carried, const lo_type *type) {
  enum { FIRST = 1, SECOND = 2, THIRD = 4 };
  /* Integers may pass through any type that keeps all their bits. */
  bool keeps_bits = type->kind == LO_TYPE_INTEGER && node->type->kind == LO_TYPE_INTEGER &&
                    node->type->bits >= type->bits;
  if (node->type != type && !keeps_bits)
    return LO_OP_OTHER;
  switch (node->op) {
  case LO_OP_CONVERT:
    return LO_OP_NONE;
  case LO_OP_SELECT:
    return carried == (SECOND | THIRD) ? LO_OP_NONE : LO_OP_OTHER;
  case LO_OP_SUB:
    return carried == FIRST ? LO_OP_ADD : LO_OP_OTHER;
  case LO_OP_MIN:
  case LO_OP_MAX:
    return node->type == type && carried != (FIRST | SECOND) ? node->op : LO_OP_OTHER;
  case LO_OP_ADD:
  case LO_OP_MUL:
  case LO_OP_AND:
  case LO_OP_OR:
  case LO_OP_XOR:
    return carried != (FIRST | SECOND) ? node->op : LO_OP_OTHER;
  default:
    return LO_OP_OTHER;
  }
}

static bool may_reorder(const lo_target *target, const lo_type *type, lo_op op) {
  if (type->kind != LO_TYPE_REAL)
    return type->kind == LO_TYPE_INTEGER;
  return op == LO_OP_MIN || op == LO_OP_MAX ? target->finite_math : target->may_reassociate;
}

lo_reduction lo_find_reduction(const lo_nest *nest, const lo_statement *statement) {
  const lo_node *store = lo_statement_store(statement);
  const lo_reduction none = {LO_OP_NONE, -1};
  if (store->op != LO_OP_STORE || store->when >= 0 || !store->access->offset ||
      !store->type->vectorizable)
    return none;
  lo_reduction found = none;
  bool *carries = LO_NEW(nest->arena, bool, statement->node_count);
  for (int n = 0; n < statement->node_count - 1; n++) {
    const lo_node *node = &statement->nodes[n];
    if (node->op == LO_OP_NONE)
      continue;
    unsigned carried = 0;
    for (int i = 0; i < LO_MAX_OPERANDS; i++)
      carried |= (unsigned)(node->args[i] >= 0 && carries[node->args[i]]) << i;
    lo_op step = carried ? step_of(node, carried, store->type) : LO_OP_NONE;
    if (step == LO_OP_OTHER || (step && found.op && step != found.op))
      return none;
    found.op = step ? step : found.op;
    carries[n] = carried != 0;
    if (node->op == LO_OP_LOAD && lo_access_same(node->access, store->access)) {
      if (node->type != store->type || node->when >= 0)
        return none;
      carries[n] = true;
      found.load = n;
    }
  }
  return carries[store->args[1]] && may_reorder(&nest->region->target, store->type, found.op)
             ? found
             : none;
}

/* The one statement that sets the variable which statement S copies, in the same iteration; or -1.
 */
static int copied_statement(const lo_nest *nest, int s) {
  const lo_statement *copy = &nest->statements[s];
  const lo_node *store = lo_statement_store(copy), *load = store;
  do
    load = &copy->nodes[load->args[load == store]];
  while (load->op == LO_OP_CONVERT && load->type->kind == LO_TYPE_INTEGER &&
         load->type->bits == store->type->bits);
  if (load->op != LO_OP_LOAD || load->when >= 0 || load->access->reference ||
      load->type->kind != LO_TYPE_INTEGER || load->type->bits != store->type->bits ||
      (nest->loops[copy->loop].around & ~nest->arrays[load->access->array].private_in))
    return -1;
  int found = -1;
  for (int other = 0; other < nest->statement_count; other++) {
    const lo_node *sets = lo_statement_store(&nest->statements[other]);
    if (sets->access->array != load->access->array)
      continue;
    if (found >= 0 || other >= s || sets->op != LO_OP_STORE || sets->when >= 0 ||
        nest->statements[other].loop != copy->loop || !lo_access_same(sets->access, load->access))
      return -1;
    found = other;
  }
  return found;
}

int lo_find_adder(const lo_nest *nest, int s) {
  const lo_statement *statement = &nest->statements[s];
  const lo_node *store = lo_statement_store(statement);
  if (store->op != LO_OP_STORE || store->type->kind != LO_TYPE_INTEGER || statement->loop < 0)
    return -1;
  if (lo_find_reduction(nest, statement).op == LO_OP_ADD)
    return s;
  int adder = copied_statement(nest, s);
  if (adder < 0)
    return -1;
  lo_statement joined = nest->statements[adder];
  joined.nodes =
      lo_copy(nest->arena, joined.nodes, (size_t)joined.node_count, sizeof *joined.nodes);
  lo_node *last = &joined.nodes[joined.node_count - 1];
  int value = last->args[1];
  *last = *store;
  last->args[1] = value;
  return lo_find_reduction(nest, &joined).op == LO_OP_ADD ? adder : -1;
}
