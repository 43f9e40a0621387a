/* Join two statements that store to one place on the two arms of a branch.

       if (c) a[i] = x; else a[i] = y;          a[i] = c ? x : y;

   The second statement's loads move before the first one's store, but they count only where that
   is not made. */
#include "rewrites.h"

/* Whether the store of A is made just where that of B, under a negation, is not. */
static bool is_opposed_by(const lo_statement *a, const lo_statement *b) {
  const lo_node *condition = &a->nodes[lo_statement_store(a)->when],
                *negation = &b->nodes[lo_statement_store(b)->when];
  return negation->op == LO_OP_NOT && condition->origin >= 0 &&
         b->nodes[negation->args[0]].origin == condition->origin &&
         b->nodes[negation->args[0]].op == condition->op;
}

static bool is_conditional_store(const lo_node *store) {
  return store->op == LO_OP_STORE && store->when >= 0 && store->access->reference &&
         store->access->offset;
}

static bool are_arms(const lo_nest *nest, const lo_statement *a, const lo_statement *b) {
  const lo_node *x = lo_statement_store(a), *y = lo_statement_store(b);
  return a->loop == b->loop && is_conditional_store(x) && is_conditional_store(y) &&
         x->type == y->type && lo_access_same(x->access, y->access) &&
         (is_opposed_by(a, b) || is_opposed_by(b, a)) &&
         lo_domain_same(nest->facts, a->domain, b->domain);
}

/* A subscript may hold only under its own access's condition. */
static bool have_same_subscripts(const lo_nest *nest, const lo_access *a, const lo_access *b) {
  for (int d = 0; d < nest->arrays[a->array].rank; d++)
    if (!a->subscripted || !b->subscripted || !lo_poly_equal(a->subscripts[d], b->subscripts[d]))
      return false;
  return true;
}

/* Append all but the store of FROM to TO, and return that store in terms of TO's nodes. */
static lo_node append_value(const lo_nest *nest, lo_statement *to, const lo_statement *from) {
  int *numbers = LO_NEW(nest->arena, int, from->node_count);
  for (int n = 0;; n++) {
    lo_node node = from->nodes[n];
    lo_renumber_inputs(&node, numbers);
    if (n == from->node_count - 1)
      return node;
    numbers[n] = lo_append_node(nest, to, node);
  }
}

static lo_statement joined(const lo_nest *nest, const lo_statement *a, const lo_statement *b) {
  lo_statement both = {.loop = b->loop, .domain = b->domain, .owner = b->owner};
  lo_node first = append_value(nest, &both, a), store = append_value(nest, &both, b);
  lo_node choice = lo_node_make(LO_OP_SELECT, store.type, b->loop, b->domain);
  choice.args[0] = first.when;
  choice.args[1] = first.args[1];
  choice.args[2] = store.args[1];
  store.args[1] = lo_append_node(nest, &both, choice);
  store.when = -1;
  store.paths = NULL;
  store.domain = b->domain;
  lo_append_node(nest, &both, store);
  return both;
}

void lo_join_arms(lo_nest *nest, int loop) {
  for (int s = nest->statement_count - 1; s > 0; s--) {
    const lo_statement *a = &nest->statements[s - 1], *b = &nest->statements[s];
    if (b->loop != loop || !are_arms(nest, a, b) ||
        !have_same_subscripts(nest, lo_statement_store(a)->access, lo_statement_store(b)->access))
      continue;
    nest->statements[s] = joined(nest, a, b);
    lo_remove_statements(nest, LO_STATEMENT_BIT(s - 1));
  }
}
