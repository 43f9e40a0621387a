/* Keep in a variable an element that an innermost loop does not move, where its parent moves it by
   whole structures.

       for (i) for (j)                      for (i) { x = p[i].x;  f = p[i].f;
         p[i].f += g(p[j].x - p[i].x);        for (j) f += g(p[j].x - x);
                                              p[i].f = f; }

   If the loops then change places, each variable becomes a buffer, in which a vector loop over i
   finds its elements side by side.  The element is read before the loop and written after it, so
   the loop must be sure to do as much. */
#include <stdlib.h>

#include "rewrites.h"

static bool is_at(const lo_node *node, const lo_access *place) {
  return (node->op == LO_OP_LOAD || node->op == LO_OP_STORE) && lo_access_same(node->access, place);
}

static bool is_worth_promoting(const lo_nest *nest, const lo_node *node, int loop) {
  if (node->op != LO_OP_LOAD || !node->access->reference || !node->access->offset ||
      (lo_access_loops(nest, node->access) & LO_LOOP_BIT(loop)))
    return false;
  int64_t stride = 0;
  return !lo_has_constant_stride(nest, node->access, nest->loops[loop].parent, &stride) ||
         llabs(stride) > node->type->size;
}

/* Whether, in one run of LOOP, nothing but accesses like PLACE depends on one of those. */
static bool is_alone(const lo_rewrite_input *in, const lo_access *place, int loop) {
  const lo_nest *nest = in->nest;
  for (const lo_dependence *d = in->graph.items; d < in->graph.items + in->graph.count; d++) {
    const lo_statement *from = &nest->statements[d->from], *to = &nest->statements[d->to];
    if (from->loop == loop && to->loop == loop && (d->carrier < 0 || d->carrier == loop) &&
        is_at(&from->nodes[d->source], place) != is_at(&to->nodes[d->sink], place))
      return false;
  }
  return true;
}

static bool is_unconditional_in(const lo_nest *nest, const lo_statement *statement, int n,
                                const lo_poly *bound) {
  lo_domain domain = lo_domain_with(nest->arena, statement->domain, bound);
  const lo_node *node = &lo_statement_within(nest, statement, domain).nodes[n];
  return bound && node->op != LO_OP_NONE && node->when < 0;
}

/* How many counts LOOP must have for node N of STATEMENT to be sure to run; 0 if none will do.  Two
   are enough where it is skipped for one count, as in  if (j == i) continue. */
static int counts_needed(const lo_nest *nest, const lo_statement *statement, int n) {
  lo_domain whole = nest->loops[statement->loop].domain;
  if (!lo_domain_within(nest->facts, whole, statement->domain) ||
      !lo_domain_within(nest->facts, whole, statement->nodes[n].domain))
    return 0;
  if (statement->nodes[n].when < 0)
    return 1;
  for (const lo_node *test = statement->nodes; test < statement->nodes + n; test++)
    if (test->op == LO_OP_TEST && lo_poly_at(test->poly, LO_COUNTER(statement->loop)) &&
        is_unconditional_in(nest, statement, n, lo_poly_scale(nest->arena, test->poly, 1, -1)) &&
        is_unconditional_in(nest, statement, n, lo_poly_scale(nest->arena, test->poly, -1, -1)))
      return 2;
  return 0;
}

/* The same for all that LOOP does at PLACE: some load, and every store.  WRITTEN is set if there is
   a store. */
static int counts_for_place(const lo_nest *nest, const lo_access *place, int loop, bool *written) {
  int for_load = 0, for_stores = 1;
  LO_EACH (s, lo_statements_in(nest, loop))
    for (int n = 0; n < nest->statements[s].node_count; n++) {
      const lo_node *node = &nest->statements[s].nodes[n];
      if (!is_at(node, place))
        continue;
      /* A statement that was sunk into LOOP runs even where that has no count. */
      if (!lo_domain_within(nest->facts, nest->statements[s].domain, nest->loops[loop].domain))
        return 0;
      int counts = counts_needed(nest, &nest->statements[s], n);
      if (node->type != place->reference->type || (node->op == LO_OP_STORE && !counts))
        return 0;
      *written |= node->op == LO_OP_STORE;
      if (node->op == LO_OP_STORE)
        for_stores = counts > for_stores ? counts : for_stores;
      else if (counts && (!for_load || counts < for_load))
        for_load = counts;
    }
  return for_load && for_stores > for_load ? for_stores : for_load;
}

/* See that LOOP has COUNTS or more wherever it is entered, by the run-time test if need be. */
static bool assume_counts(lo_nest *nest, int loop, lo_domain entry, int counts) {
  const lo_poly *span = lo_poly_sub(nest->arena, nest->loops[loop].upper, nest->loops[loop].lower);
  const lo_poly *enough = lo_poly_scale(nest->arena, span, 1, 1 - counts);
  lo_answer answer = enough ? lo_domain_decide(nest->facts, entry, enough) : LO_NO;
  if (answer != LO_MAYBE || lo_poly_loops(enough))
    return answer == LO_YES;
  lo_add_assumption(nest, enough);
  return true;
}

static lo_domain entry_of(const lo_nest *nest, int loop) {
  lo_domain all = nest->loops[loop].domain, entry = {0};
  for (int i = 0; i < all.count; i++)
    if (!(lo_poly_loops(all.bounds[i]) & LO_LOOP_BIT(loop)))
      entry = lo_domain_with(nest->arena, entry, all.bounds[i]);
  return entry;
}

static void redirect(lo_nest *nest, int loop, const lo_access *place, const lo_access *variable) {
  LO_EACH (s, lo_statements_in(nest, loop))
    for (int n = 0; n < nest->statements[s].node_count; n++) {
      if (!is_at(&nest->statements[s].nodes[n], place))
        continue;
      if (nest->statements[s].nodes[n].op == LO_OP_LOAD)
        lo_read_instead(nest, s, n, variable);
      else
        lo_own_nodes(nest, s)[n].access = variable;
    }
}

/* False if NEST, which has room for two more statements, is left as it was. */
static bool promote(lo_nest *nest, int loop, const lo_node *load) {
  const lo_access *place = load->access;
  bool written = false;
  int counts = counts_for_place(nest, place, loop, &written), parent = nest->loops[loop].parent;
  lo_domain entry = entry_of(nest, loop);
  if (!counts || !assume_counts(nest, loop, entry, counts))
    return false;
  const lo_access *variable =
      lo_nest_add_variable(nest, parent, load->type, nest->arrays[place->array].name);
  redirect(nest, loop, place, variable);
  lo_statement_set inside = lo_statements_in(nest, loop);
  lo_node copy = lo_node_make(LO_OP_LOAD, load->type, parent, entry);
  copy.source = load->source;
  copy.access = variable;
  if (written)
    lo_insert_statement(nest, LO_MAX_STATEMENTS - __builtin_clzll(inside),
                        lo_copying_statement(nest, place, copy, parent, entry));
  copy.access = place;
  lo_insert_statement(nest, __builtin_ctzll(inside),
                      lo_copying_statement(nest, variable, copy, parent, entry));
  return true;
}

/* Otherwise the loop can be a vector loop as it stands. */
static bool has_recurrence(const lo_rewrite_input *in, int loop) {
  for (int i = 0; i < in->graph.count; i++)
    if (in->graph.items[i].carrier == loop && in->graph.items[i].kind == LO_DEPENDENCE_TRUE)
      return true;
  return false;
}

lo_nest *lo_promote_elements(const lo_rewrite_input *in) {
  lo_nest *nest = lo_nest_copy(in->nest);
  bool changed = false;
  for (int s = 0; s < in->nest->statement_count; s++) {
    const lo_statement *statement = &in->nest->statements[s];
    int loop = statement->loop;
    if (loop < 1 || !lo_is_innermost(nest, loop) || nest->loops[loop].clipped ||
        !has_recurrence(in, loop))
      continue;
    for (const lo_node *node = statement->nodes; node < lo_statement_store(statement); node++)
      if (nest->statement_count + 2 <= LO_MAX_STATEMENTS && is_worth_promoting(nest, node, loop) &&
          is_alone(in, node->access, loop))
        changed |= promote(nest, loop, node);
  }
  return changed ? nest : NULL;
}
