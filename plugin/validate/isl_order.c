/* Check that any two accesses to one place, of which one writes, stay in their order.  In the model
   a variable has a place of its own for each of its lives, so this covers variables too.

   For each pair of accesses, and each loop of the source that could put the first before the
   second, the schedule is walked from the top with the instances that it has not yet put in order.
   None may be reversed, and those that remain in one run of a kernel are checked there. */
#include "validator.h"

static bool holds_both(const lo_step *step, const lo_pair *pair) {
  return (step->statements >> pair->statements[0] & 1) &&
         (step->statements >> pair->statements[1] & 1);
}

/* Whether the second instance plainly has no earlier count of LOOP than the first. */
static bool plainly_forward(lo_validator *v, int loop) {
  lo_extent saved = lo_save(v);
  lo_suppose_advance(v->supposed, LO_COUNTER(loop), -LO_UNLIMITED, -1);
  bool forward = lo_plainly_impossible(v);
  lo_restore(v, saved);
  return forward;
}

static void check_loop(lo_validator *v, int symbol) {
  if (symbol >= LO_BLOCK_SYMBOL(0) &&
      plainly_forward(v, v->schedule->blockings[symbol - LO_BLOCK_SYMBOL(0)].loop))
    return;
  lo_extent saved = lo_save(v);
  lo_suppose_advance(v->supposed, symbol, -LO_UNLIMITED, -1);
  lo_rule_out(v, saved, LO_FLAW_ORDER);
}

static void check_sequence(lo_validator *v, const lo_step *step, const lo_pair *pair) {
  int a = pair->statements[0], b = pair->statements[1];
  for (int later = 1; later < step->child_count; later++)
    for (int earlier = 0; (step->children[later]->statements >> a & 1) && earlier < later;
         earlier++)
      if (step->children[earlier]->statements >> b & 1)
        lo_require(v, lo_never_between(v, a, step->children[later], b, step->children[earlier]),
                   LO_FLAW_ORDER);
}

/* Of the bounds of the loop STEP, those that tie its counter to the block of another loop. */
static void suppose_cuts(lo_validator *v, const lo_step *step) {
  for (int i = 0; step->symbol < LO_BLOCK_SYMBOL(0) && i < step->bounds.count; i++)
    for (int b = 0; b < v->schedule->blocking_count; b++)
      if (LO_COUNTER(v->schedule->blockings[b].loop) != step->symbol &&
          lo_poly_at(step->bounds.bounds[i], LO_BLOCK_SYMBOL(b))) {
        lo_suppose(v->supposed, LO_FIRST, step->bounds.bounds[i]);
        lo_suppose(v->supposed, LO_SECOND, step->bounds.bounds[i]);
      }
}

/* Both instances have the same values for the symbols around STEP, so they take the same branch of
   a test. */
/* NOLINTNEXTLINE(misc-no-recursion): as deep as a route */
static void walk(lo_validator *v, const lo_step *step, const lo_pair *pair) {
  if (v->flaw || !holds_both(step, pair))
    return;
  lo_extent saved = lo_save(v);
  if (step->kind == LO_STEP_KERNEL)
    lo_check_in_kernel(v, step, pair);
  if (step->kind == LO_STEP_SEQUENCE)
    check_sequence(v, step, pair);
  if (step->kind == LO_STEP_LOOP) {
    suppose_cuts(v, step);
    if (lo_block_kernel(step))
      lo_check_in_block(v, lo_block_kernel(step), pair);
    check_loop(v, step->symbol);
    lo_suppose_advance(v->supposed, step->symbol, 0, 0);
  }
  if (step->kind != LO_STEP_LOOP || !lo_plainly_impossible(v))
    for (int c = 0; c < step->child_count; c++)
      walk(v, step->children[c], pair);
  lo_restore(v, saved);
}

static bool may_conflict(const lo_nest *nest, const lo_node *x, const lo_node *y) {
  if (!lo_is_access(y) || (x->op != LO_OP_STORE && y->op != LO_OP_STORE))
    return false;
  return x->access->array == y->access->array ||
         lo_nest_overlap(nest, x->access->array, y->access->array) >= LO_OVERLAP_UNTESTED_TYPED;
}

static void suppose_same_place(lo_validator *v, const lo_access *p, const lo_access *q) {
  int rank =
      p->array == q->array && p->subscripted && q->subscripted ? v->nest->arrays[p->array].rank : 0;
  for (int d = 0; d < rank; d++) {
    bool last = d == rank - 1;
    lo_suppose_gap(v->supposed, p->subscripts[d], q->subscripts[d], last ? 1 - q->width : 0,
                   last ? p->width - 1 : 0);
  }
}

static void suppose_in_domain(lo_validator *v, lo_instance instance, const lo_statement *statement,
                              const lo_node *node) {
  lo_suppose_all(v->supposed, instance, statement->domain);
  if (node->domain.bounds != statement->domain.bounds)
    lo_suppose_all(v->supposed, instance, node->domain);
}

static void walk_if_possible(lo_validator *v, const lo_pair *pair) {
  if (lo_plainly_impossible(v))
    return;
  for (int side = 0; side < 2; side++) {
    const lo_statement *statement = &v->nest->statements[pair->statements[side]];
    suppose_in_domain(v, side ? LO_SECOND : LO_FIRST, statement,
                      &statement->nodes[pair->nodes[side]]);
  }
  walk(v, v->schedule->root, pair);
}

static void check_pair(lo_validator *v, const lo_pair *pair, const lo_node *x, const lo_node *y) {
  const lo_nest *nest = v->nest;
  int a = pair->statements[0], b = pair->statements[1];
  lo_loop_set common = lo_nest_around(nest, nest->statements[a].loop) &
                       lo_nest_around(nest, nest->statements[b].loop);
  /* Accesses on different arms of a branch are in different iterations of the loops around it. */
  bool exclusive = lo_nodes_exclusive(x, y) && !(lo_nest_around(nest, x->loop) & ~common);
  lo_extent start = lo_save(v);
  suppose_same_place(v, x->access, y->access);
  LO_EACH (carrier, exclusive ? lo_nest_around(nest, x->loop) : common) {
    lo_extent saved = lo_save(v);
    lo_suppose_advance(v->supposed, LO_COUNTER(carrier), 1, LO_UNLIMITED);
    walk_if_possible(v, pair);
    lo_restore(v, saved);
    lo_suppose_advance(v->supposed, LO_COUNTER(carrier), 0, 0);
  }
  if (a < b && !exclusive)
    walk_if_possible(v, pair);
  lo_restore(v, start);
}

void lo_check_order(lo_validator *v) {
  const lo_nest *nest = v->nest;
  for (int a = 0; a < nest->statement_count; a++)
    for (int i = 0; i < nest->statements[a].node_count; i++) {
      const lo_node *x = &nest->statements[a].nodes[i];
      for (int b = 0; lo_is_access(x) && !v->flaw && b < nest->statement_count; b++)
        for (int j = 0; j < nest->statements[b].node_count; j++)
          if (may_conflict(nest, x, &nest->statements[b].nodes[j]))
            check_pair(v, &(lo_pair){{a, b}, {i, j}}, x, &nest->statements[b].nodes[j]);
    }
}
