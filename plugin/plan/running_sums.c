/* Find the sums of integers that other statements of a kernel read as they grow.

       for (i) { run += a[i]; b[i] = run; }

   What such a statement adds owes nothing to the sum.  So it can run first, for all lanes, and
   leave both the old and the new value of each to its readers, which then merely come after it. */
#include "planner.h"

/* Whether D has the store of statement S at one end. */
static bool meets_store(const lo_planner *p, const lo_dependence *d, int s) {
  const lo_node *store = lo_statement_store(&p->nest->statements[s]);
  return lo_end_of(p, d, false) == store || lo_end_of(p, d, true) == store;
}

static bool is_running_sum(const lo_planner *p, const lo_plan *kernel, int s) {
  const lo_statement *statement = &p->nest->statements[s];
  const lo_node *store = lo_statement_store(statement);
  if (store->type->kind != LO_TYPE_INTEGER || !store->type->shuffles ||
      (lo_access_loops(p->nest, store->access) & LO_LOOP_BIT(kernel->loop)))
    return false;
  bool is_read = false;
  for (int i = 0; i < kernel->graph.count; i++) {
    const lo_dependence *d = &kernel->graph.items[i];
    if (!meets_store(p, d, s))
      continue;
    const lo_node *other = lo_end_of(p, d, lo_end_of(p, d, false) == store);
    if (other != store && (other->op != LO_OP_LOAD || other->type != store->type ||
                           !lo_access_same(other->access, store->access)))
      return false;
    is_read |= d->from != d->to;
  }
  int adder = is_read ? lo_find_adder(p->nest, s) : -1;
  LO_EACH (other, kernel->scans)
    if (lo_find_adder(p->nest, other) == adder)
      return false;
  return adder >= 0 && (kernel->statements >> adder & 1);
}

lo_graph lo_find_running_sums(const lo_planner *p, lo_plan *kernel) {
  if (kernel->loop < 0 || kernel->jam_count || kernel->within.count ||
      !(p->policy.transforms & LO_TRANSFORM_BIT(SCAN)))
    return kernel->graph;
  LO_EACH (s, kernel->statements)
    kernel->scans |= is_running_sum(p, kernel, s) ? LO_STATEMENT_BIT(s) : 0;
  if (!kernel->scans)
    return kernel->graph;
  lo_graph graph = {0};
  for (int i = 0; i < kernel->graph.count; i++) {
    lo_dependence d = kernel->graph.items[i];
    int sum = meets_store(p, &d, d.from) && (kernel->scans >> d.from & 1) ? d.from
              : meets_store(p, &d, d.to) && (kernel->scans >> d.to & 1)   ? d.to
                                                                          : -1;
    if (sum >= 0 && (d.from == d.to || d.from + d.to - sum == lo_find_adder(p->nest, sum)))
      continue;
    if (sum >= 0 && sum == d.to)
      d = (lo_dependence){d.to, d.from, d.sink, d.source, .kind = LO_DEPENDENCE_TRUE};
    d.carrier = sum >= 0 ? -1 : d.carrier;
    *LO_APPEND(p->arena, graph.items, graph.count) = d;
  }
  return graph;
}
