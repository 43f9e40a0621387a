/* Keep in a variable what one iteration stores and the next loads.

       for (j = 1...)                   t = a[0];
         a[j] = 1 - a[j-1];             for (j = 1...) { v = 1 - t;  a[j] = v;  t = v; }

   That takes the store and the load off the recurrence.  It also frees the loops outside, which no
   longer overwrite something that is still to be read. */
#include "rewrites.h"

/* The statement WRITER stores what LOAD, and perhaps others, read in the next iteration. */
typedef struct recurrence {
  int writer;
  lo_node load;
  const lo_access *variable;
  lo_node stored; /* a load of the temporary that holds the writer's value */
} recurrence;

static bool runs_always(const lo_nest *nest, const lo_statement *statement, const lo_node *node) {
  lo_domain whole = nest->loops[statement->loop].domain;
  return node->when < 0 && node->access->reference && node->access->subscripted &&
         lo_domain_same(nest->facts, statement->domain, whole) &&
         lo_domain_within(nest->facts, whole, node->domain);
}

/* Whether, within one run of its loop, the load at the end of FLOW meets no store in another way.
 */
static bool is_only_dependence(const lo_rewrite_input *in, const lo_dependence *flow) {
  for (const lo_dependence *d = in->graph.items; d < in->graph.items + in->graph.count; d++) {
    bool reaches = d->to == flow->to && d->sink == flow->sink;
    bool leaves = d->from == flow->to && d->source == flow->sink;
    bool inside = in->nest->statements[d->from].loop == in->nest->statements[d->to].loop &&
                  (d->carrier < 0 || d->carrier == flow->carrier);
    if (d != flow && (reaches || leaves) && inside)
      return false;
  }
  return true;
}

/* Whether the load at the end of D, if it runs, reads what its store wrote an iteration before. */
static bool can_forward(const lo_rewrite_input *in, const lo_dependence *d) {
  const lo_nest *nest = in->nest;
  const lo_statement *writer = &nest->statements[d->from], *reader = &nest->statements[d->to];
  const lo_node *store = &writer->nodes[d->source], *load = &reader->nodes[d->sink];
  int loop = d->carrier;
  if (d->kind != LO_DEPENDENCE_TRUE || loop < 0 || !lo_is_innermost(nest, loop) ||
      nest->loops[loop].clipped || store->access->array != load->access->array ||
      store->type != load->type || !runs_always(nest, writer, store) ||
      !lo_domain_within(nest->facts, reader->domain, writer->domain))
    return false;
  const lo_poly *before =
      lo_poly_scale(nest->arena, lo_poly_symbol(nest->arena, LO_COUNTER(loop)), 1, -1);
  return lo_poly_equal(load->access->offset,
                       lo_access_at(nest, store->access, loop, before)->offset) &&
         is_only_dependence(in, d);
}

/* One for each writer, in their order.  The first load is made ahead of the loop, so the source
   must be sure to make it. */
static int find_recurrences(const lo_rewrite_input *in, recurrence *found) {
  const lo_node *loads[LO_MAX_STATEMENTS] = {0};
  for (const lo_dependence *d = in->graph.items; d < in->graph.items + in->graph.count; d++) {
    const lo_statement *reader = &in->nest->statements[d->to];
    const lo_node *load = &reader->nodes[d->sink];
    if (!loads[d->from] && can_forward(in, d) && runs_always(in->nest, reader, load))
      loads[d->from] = load;
  }
  int count = 0;
  for (int s = 0; s < in->nest->statement_count; s++)
    if (loads[s])
      found[count++] = (recurrence){.writer = s, .load = *loads[s]};
  return count;
}

/* Make the loads that R's writer feeds read a variable instead. */
static void replace_loads(const lo_rewrite_input *in, lo_nest *nest, recurrence *r) {
  int loop = nest->statements[r->writer].loop;
  r->variable = lo_nest_add_variable(nest, nest->loops[loop].parent, r->load.type,
                                     nest->arrays[r->load.access->array].name);
  for (const lo_dependence *d = in->graph.items; d < in->graph.items + in->graph.count; d++)
    if (d->from == r->writer && can_forward(in, d))
      lo_read_instead(nest, d->to, d->sink, r->variable);
}

/* See that each stored value is in a temporary, where it lasts to the end of the iteration. */
static bool keep_stored_values(lo_nest *nest, recurrence *all, int count) {
  int added = 0;
  for (recurrence *r = all; r < all + count; r++) {
    int value = lo_statement_store(&nest->statements[r->writer + added])->args[1];
    if (!lo_reads_temporary(nest, r->writer + added, value) &&
        !lo_extract_value(nest, r->writer + added++, value))
      return false;
    r->stored = nest->statements[r->writer + added].nodes[value];
  }
  return true;
}

/* Make the load of the first iteration before the loop, wherever that loop runs. */
static bool set_first_value(lo_nest *nest, const recurrence *r, int loop) {
  const lo_nest_loop *bounds = &nest->loops[loop];
  lo_domain domain = {0};
  for (int i = 0; i < bounds->domain.count; i++) {
    const lo_poly *bound =
        lo_poly_substitute(nest->arena, bounds->domain.bounds[i], LO_COUNTER(loop), bounds->lower);
    if (!bound)
      return false;
    if (!lo_poly_is_constant(bound) || lo_poly_at(bound, 0) < 0)
      domain = lo_domain_with(nest->arena, domain, bound);
  }
  lo_node first = lo_node_make(LO_OP_LOAD, r->load.type, bounds->parent, domain);
  first.source = r->load.source;
  first.access = lo_access_at(nest, r->load.access, loop, bounds->lower);
  return first.access->offset &&
         lo_insert_statement(nest, __builtin_ctzll(lo_statements_in(nest, loop)),
                             lo_copying_statement(nest, r->variable, first, first.loop, domain));
}

static bool set_next_value(lo_nest *nest, const recurrence *r, int loop) {
  int end = LO_MAX_STATEMENTS - __builtin_clzll(lo_statements_in(nest, loop));
  return lo_insert_statement(
      nest, end,
      lo_copying_statement(nest, r->variable, r->stored, loop, nest->loops[loop].domain));
}

lo_nest *lo_forward_stores(const lo_rewrite_input *in) {
  recurrence all[LO_MAX_STATEMENTS];
  int count = find_recurrences(in, all);
  if (!count)
    return NULL;
  lo_nest *nest = lo_nest_copy(in->nest);
  for (int i = 0; i < count; i++)
    replace_loads(in, nest, &all[i]);
  bool fits = keep_stored_values(nest, all, count);
  for (int i = 0; fits && i < count; i++) {
    int loop = in->nest->statements[all[i].writer].loop;
    fits = set_first_value(nest, &all[i], loop) && set_next_value(nest, &all[i], loop);
  }
  return fits ? nest : NULL;
}
