/* The dependences that plans keep to: those that exist, and one kind more.

       for (i) a[0] = a[i > 0 ? i + 1 : 0] / b[i];

   Here a[0] is loaded only before it is first stored.  But in vectors, a statement that loads the
   fixed place that it stores to must be a reduction, whatever the condition of the load.  So it is
   given the recurrence that it would have without that condition. */
#include "graph.h"

static void keep_recurrence(const lo_nest *nest, lo_graph *graph, lo_dependence flow) {
  for (const lo_dependence *d = graph->items; d < graph->items + graph->count; d++)
    if (d->from == flow.from && d->to == flow.to && d->sink == flow.sink && d->kind == flow.kind &&
        d->carrier == flow.carrier)
      return;
  *LO_APPEND(nest->arena, graph->items, graph->count) = flow;
}

lo_graph lo_dependences_for_planning(const lo_nest *nest, lo_graph_scope scope) {
  lo_graph graph = lo_find_dependences(nest, scope);
  LO_EACH (s, scope.statements) {
    const lo_statement *statement = &nest->statements[s];
    const lo_node *store = lo_statement_store(statement);
    lo_loop_set around = lo_nest_around(nest, statement->loop);
    for (int n = 0; store->op == LO_OP_STORE && n < statement->node_count; n++) {
      const lo_node *load = &statement->nodes[n];
      if (load->op != LO_OP_LOAD || load->when < 0 || !lo_access_same(load->access, store->access))
        continue;
      LO_EACH (loop, around & ~scope.fixed & ~lo_access_loops(nest, store->access))
        keep_recurrence(nest, &graph,
                        (lo_dependence){.from = s,
                                        .source = statement->node_count - 1,
                                        .to = s,
                                        .sink = n,
                                        .kind = LO_DEPENDENCE_TRUE,
                                        .carrier = loop,
                                        .less = LO_LOOP_BIT(loop),
                                        .equal = around & ~LO_LOOP_BIT(loop),
                                        .distance = 1});
    }
  }
  return graph;
}
