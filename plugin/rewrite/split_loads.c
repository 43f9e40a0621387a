/* Node splitting: make a load a statement of its own.

       a[i] = b[i] * c[i];              a[i] = b[i] * c[i];
       b[i] = a[i] * a[i+1];            t = a[i+1];  b[i] = a[i] * t;

   On the left the load of a[i+1] closes a cycle.  On the right it can go first. */
#include "rewrites.h"

/* Whether D joins two statements of one loop, within one run of that loop. */
static bool is_local(const lo_nest *nest, const lo_dependence *d) {
  int loop = nest->statements[d->from].loop;
  return d->from != d->to && loop == nest->statements[d->to].loop &&
         (d->carrier < 0 || d->carrier == loop);
}

/* The loads that only take over the value of an earlier statement, and so cannot go before that. */
static lo_node_marks find_takeovers(const lo_rewrite_input *in) {
  lo_node_marks marks = {0};
  for (int i = 0; i < in->graph.count; i++) {
    const lo_dependence *d = &in->graph.items[i];
    const lo_statement *writer = &in->nest->statements[d->from];
    const lo_node *load = &in->nest->statements[d->to].nodes[d->sink];
    if (d->carrier < 0 && load->op == LO_OP_LOAD && load->origin >= 0 &&
        writer->nodes[lo_statement_store(writer)->args[1]].origin == load->origin)
      lo_mark_node(in->nest, &marks, d->to, d->sink);
  }
  return marks;
}

static bool stands_alone(const lo_nest *nest, const lo_statement *statement, int n) {
  const lo_node *store = lo_statement_store(statement);
  return store->args[1] == n && !store->access->reference &&
         nest->arrays[store->access->array].private_in == lo_nest_around(nest, statement->loop);
}

lo_nest *lo_split_loads(const lo_rewrite_input *in) {
  const lo_nest *nest = in->nest;
  bool backward = false;
  for (int i = 0; i < in->graph.count; i++) {
    const lo_dependence *d = &in->graph.items[i];
    backward |= is_local(nest, d) && d->from > d->to;
  }
  if (!backward)
    return NULL;
  lo_node_marks marks = {0}, takeovers = find_takeovers(in);
  for (int i = 0; i < in->graph.count; i++) {
    const lo_dependence *d = &in->graph.items[i];
    const lo_statement *reader = &nest->statements[d->from];
    const lo_node *load = &reader->nodes[d->source];
    if (d->kind == LO_DEPENDENCE_ANTI && is_local(nest, d) && load->access->reference &&
        load->loop == reader->loop && !stands_alone(nest, reader, d->source) &&
        !(takeovers.of[d->from] && takeovers.of[d->from][d->source]))
      lo_mark_node(nest, &marks, d->from, d->source);
  }
  return lo_extract_values(nest, &marks);
}
