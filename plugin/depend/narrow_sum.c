/* Recognise a sum that grows by a small integer, or by a constant under conditions.  The way from
   the store is followed back to the addition, and from there through the conversions of what is
   added. */
#include "loopopt/depend.h"

enum { LARGEST_TERM_SIZE = 2 };

typedef struct walk {
  const lo_node *nodes;
  int load;
  lo_narrow_sum *sum;
} walk;

static bool is_old_sum(const walk *w, int n) {
  while (w->nodes[n].op == LO_OP_CONVERT)
    n = w->nodes[n].args[0];
  return n == w->load;
}

static bool add_condition(walk *w, int node, bool negated) {
  if (w->sum->condition_count == LO_MAX_SUM_CONDITIONS)
    return false;
  w->sum->conditions[w->sum->condition_count] = node;
  w->sum->negated[w->sum->condition_count++] = negated;
  return true;
}

/* The node that is added on the way to N, or -1. */
static int find_addend(walk *w, int n) {
  for (;;) {
    const lo_node *node = &w->nodes[n];
    if (node->op == LO_OP_ADD || node->op == LO_OP_SUB) {
      w->sum->scale = node->op == LO_OP_ADD ? 1 : -1;
      return is_old_sum(w, node->args[0])   ? node->args[1]
             : is_old_sum(w, node->args[1]) ? node->args[0]
                                            : -1;
    }
    if (node->op == LO_OP_CONVERT) {
      n = node->args[0];
      continue;
    }
    bool negated = node->op == LO_OP_SELECT && is_old_sum(w, node->args[1]);
    if (node->op != LO_OP_SELECT || !is_old_sum(w, node->args[negated ? 1 : 2]) ||
        !add_condition(w, node->args[0], negated))
      return -1;
    n = node->args[negated ? 2 : 1];
  }
}

/* One that has the same value whatever the sign of its type, or wraps as the sum does. */
static bool is_constant(const walk *w, int n, int64_t *value) {
  const lo_node *node = &w->nodes[n];
  return lo_is_integer_constant(node, value) && node->type->kind == LO_TYPE_INTEGER &&
         *value != INT64_MIN && (*value >= 0 || node->type->size >= w->nodes[w->load].type->size);
}

static bool is_zero(const walk *w, int n) {
  int64_t value = 0;
  return is_constant(w, n, &value) && !value;
}

static bool keeps_value(const walk *w, const lo_node *conversion) {
  const lo_type *to = conversion->type, *from = w->nodes[conversion->args[0]].type;
  if (to->kind != LO_TYPE_INTEGER || from->kind != LO_TYPE_INTEGER)
    return to->kind == LO_TYPE_INTEGER && to->bits > 1 && from->kind == LO_TYPE_BOOLEAN &&
           !from->is_signed;
  return to->bits >= w->nodes[w->load].type->bits ||
         (to->bits > from->bits && (to->is_signed || !from->is_signed));
}

static bool scale_by(walk *w, int64_t factor) {
  return !__builtin_mul_overflow(w->sum->scale, factor, &w->sum->scale);
}

static bool find_term(walk *w, int n) {
  for (;;) {
    const lo_node *node = &w->nodes[n];
    int64_t value = 0;
    if (node->op == LO_OP_CONVERT && keeps_value(w, node)) {
      n = node->args[0];
    } else if (node->type->kind == LO_TYPE_BOOLEAN) {
      return add_condition(w, n, false);
    } else if (node->op == LO_OP_SELECT &&
               (is_zero(w, node->args[1]) || is_zero(w, node->args[2]))) {
      bool negated = is_zero(w, node->args[1]);
      if (!add_condition(w, node->args[0], negated))
        return false;
      n = node->args[negated ? 2 : 1];
    } else if (is_constant(w, n, &value)) {
      return scale_by(w, value) && w->sum->condition_count > 0;
    } else if (node->op == LO_OP_MUL && node->type->bits >= w->nodes[w->load].type->bits &&
               is_constant(w, node->args[1], &value)) {
      if (!scale_by(w, value))
        return false;
      n = node->args[0];
    } else {
      w->sum->term = n;
      return node->type->vectorizable && node->type->size <= LARGEST_TERM_SIZE;
    }
  }
}

/* The narrowest of the values that the conditions compare or load; 0 if there is none. */
static int mask_size(const lo_statement *statement, const lo_narrow_sum *sum, lo_arena *arena) {
  bool *decides = LO_NEW(arena, bool, statement->node_count);
  for (int c = 0; c < sum->condition_count; c++)
    decides[sum->conditions[c]] = true;
  int size = 0;
  for (int n = statement->node_count - 1; n >= 0; n--) {
    const lo_node *node = &statement->nodes[n];
    if (!decides[n] || node->op == LO_OP_CONSTANT || node->op == LO_OP_EXTERNAL)
      continue;
    if (node->type->kind != LO_TYPE_BOOLEAN || (node->access && node->access->reference))
      size = size && size < node->type->size ? size : node->type->size;
    else
      for (int i = 0; i < LO_MAX_OPERANDS && node->args[i] >= 0; i++)
        decides[node->args[i]] = true;
  }
  return size;
}

/* False if a call would be left out. */
static bool find_needed(const lo_statement *statement, lo_narrow_sum *sum) {
  for (int c = 0; c < sum->condition_count; c++)
    sum->needed[sum->conditions[c]] = true;
  for (int n = statement->node_count - 1; n >= 0; n--) {
    const lo_node *node = &statement->nodes[n];
    sum->needed[n] |= n == sum->term;
    if (node->op == LO_OP_CALL && !sum->needed[n])
      return false;
    for (int i = 0; sum->needed[n] && i < LO_MAX_INPUTS; i++)
      if (lo_node_input(node, i) >= 0)
        sum->needed[lo_node_input(node, i)] = true;
  }
  return true;
}

const lo_narrow_sum *lo_find_narrow_sum(const lo_nest *nest, const lo_statement *statement) {
  const lo_node *store = lo_statement_store(statement);
  lo_reduction reduction = lo_find_reduction(nest, statement);
  if (reduction.op != LO_OP_ADD || store->type->kind != LO_TYPE_INTEGER)
    return NULL;
  lo_narrow_sum *sum = LO_NEW(nest->arena, lo_narrow_sum, 1);
  *sum = (lo_narrow_sum){.term = -1, .needed = LO_NEW(nest->arena, bool, statement->node_count)};
  walk w = {statement->nodes, reduction.load, sum};
  int addend = find_addend(&w, store->args[1]);
  if (addend < 0 || !find_term(&w, addend) || !find_needed(statement, sum) ||
      sum->needed[reduction.load])
    return NULL;
  sum->size = sum->term >= 0 ? statement->nodes[sum->term].type->size
                             : mask_size(statement, sum, nest->arena);
  return sum->size && sum->size < store->type->size ? sum : NULL;
}
