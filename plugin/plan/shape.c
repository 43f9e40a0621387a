/* How the statements of a kernel depend on each other across its iterations: whether they can run
   in step, in which order, and how long its recurrences take. */
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "cycles.h"

/* A store is still on its way for this many vectors. */
enum { STORE_QUEUE = 8 };
/* From a store to a load of the same place. */
enum { FORWARDING_LATENCY = 4, REAL_FORWARDING_LATENCY = 8 };

static bool at_fixed_place(const lo_planner *p, const lo_dependence *d, int loop) {
  const lo_access *to = lo_end_of(p, d, true)->access;
  return lo_access_same(lo_end_of(p, d, false)->access, to) &&
         !(lo_access_loops(p->nest, to) & LO_LOOP_BIT(loop));
}

/* Whether a statement can run in vectors despite this dependence on itself. */
static bool is_harmless(const lo_planner *p, const lo_dependence *d, int loop) {
  const lo_statement *statement = &p->nest->statements[d->to];
  if (d->kind == LO_DEPENDENCE_ANTI)
    return true;
  if (!at_fixed_place(p, d, loop))
    return false;
  if (d->kind == LO_DEPENDENCE_OUTPUT)
    return lo_statement_store(statement)->when < 0;
  return lo_find_reduction(p->nest, statement).op != LO_OP_NONE;
}

/* The emitter keeps only a place that does not move in a register. */
static bool goes_through_memory(const lo_planner *p, const lo_dependence *d, int loop) {
  return lo_end_of(p, d, true)->access->reference && !at_fixed_place(p, d, loop);
}

/* The cycles that D adds to a chain of results, or -1 if it is in none.  With FORWARDS, the last
   value stored is at hand in a register. */
static double edge_latency(const lo_planner *p, const lo_dependence *d, int loop, bool forwards) {
  bool carried = d->carrier == loop;
  if (d->kind != LO_DEPENDENCE_TRUE || d->doubt || (!carried && d->carrier >= 0))
    return -1;
  if (carried && !d->constant && !at_fixed_place(p, d, loop))
    return -1; /* it holds between few iterations */
  bool reloaded = carried && goes_through_memory(p, d, loop) && !(forwards && d->distance == 1);
  int forwarding = lo_end_of(p, d, true)->type->kind == LO_TYPE_REAL ? REAL_FORWARDING_LATENCY
                                                                     : FORWARDING_LATENCY;
  return lo_path_latency(p, &p->nest->statements[d->to], d->sink) + (reloaded ? forwarding : 0);
}

/* Statement TO needs the result of FROM, DISTANCE iterations earlier, and then takes CYCLES. */
typedef struct link {
  int from, to;
  int64_t distance;
  double cycles;
} link;

/* Time some iterations as if only their results held them up, and see how fast the last half go.
   LINKS are sorted by where they lead. */
static double time_links(const link *links, int count, lo_statement_set statements) {
  enum { TIMED = 24 };
  double ready[LO_MAX_STATEMENTS][TIMED], slowest = 0;
  for (const link *l = links; l < links + count; l++)
    memset(ready[l->from], 0, sizeof *ready);
  LO_EACH (s, statements)
    memset(ready[s], 0, sizeof *ready);
  for (int now = 0; now < TIMED; now++)
    for (const link *l = links; l < links + count; l++) {
      double done = l->distance <= now ? ready[l->from][now - l->distance] + l->cycles : 0;
      ready[l->to][now] = done > ready[l->to][now] ? done : ready[l->to][now];
    }
  LO_EACH (s, statements)
    slowest = fmax(slowest, ready[s][TIMED - 1] - ready[s][TIMED / 2 - 1]);
  return slowest / (TIMED / 2.0);
}

static double recurrence_latency(const lo_planner *p, lo_statement_set statements, int loop,
                                 lo_graph graph, bool forwards) {
  bool recurs = false;
  for (const lo_dependence *d = graph.items; d < graph.items + graph.count && !recurs; d++)
    recurs = d->carrier == loop && d->from >= d->to && edge_latency(p, d, loop, forwards) >= 0;
  if (!recurs)
    return 0;
  link *links = NULL;
  int count = 0;
  LO_EACH (s, statements)
    for (const lo_dependence *d = graph.items; d < graph.items + graph.count; d++) {
      double cycles = d->to == s ? edge_latency(p, d, loop, forwards) : -1;
      if (cycles >= 0)
        *LO_APPEND(p->arena, links, count) =
            (link){d->from, s, d->carrier == loop ? d->distance : 0, cycles};
    }
  return time_links(links, count, statements);
}

/* Whether T stores the element after that of S, in an iteration that steps over both. */
static bool stores_next_to(const lo_planner *p, int s, int t, int loop) {
  const lo_node *first = lo_statement_store(&p->nest->statements[s]);
  const lo_access *a = first->access, *b = lo_statement_store(&p->nest->statements[t])->access;
  int64_t gap = 0;
  return a->array == b->array && lo_poly_gap(b->offset, a->offset, &gap) &&
         gap == first->type->size && llabs(lo_poly_at(lo_access_stride(p->nest, a, loop), 0)) > gap;
}

/* Only together do the parts of a complex number, say, fill vectors. */
int lo_order_components(const lo_planner *p, const lo_statement_set *successors,
                        lo_statement_set statements, int loop, lo_statement_set *components) {
  lo_statement_set tied[LO_MAX_STATEMENTS], groups[LO_MAX_STATEMENTS];
  memcpy(tied, successors, sizeof tied);
  bool any = false;
  LO_EACH (s, loop < 0 ? 0 : statements)
    LO_EACH (t, statements & ~LO_STATEMENT_BIT(s))
      if (stores_next_to(p, s, t, loop)) {
        tied[s] |= LO_STATEMENT_BIT(t);
        tied[t] |= LO_STATEMENT_BIT(s);
        any = true;
      }
  if (!any)
    return lo_components(successors, statements, components);
  int count = 0, group_count = lo_components(tied, statements, groups);
  for (int g = 0; g < group_count; g++)
    count += lo_components(successors, groups[g], components + count);
  return count;
}

/* Until the lanes are combined, or the last is taken, such a place does not hold its value. */
bool lo_shares_a_fixed_place(const lo_planner *p, lo_graph graph, int loop) {
  for (int i = 0; i < graph.count; i++) {
    const lo_dependence *d = &graph.items[i];
    const lo_node *ends[] = {lo_end_of(p, d, false), lo_end_of(p, d, true)};
    for (int side = 0; side < 2; side++)
      if (ends[side]->op == LO_OP_STORE &&
          !(lo_access_loops(p->nest, ends[side]->access) & LO_LOOP_BIT(loop)) &&
          (d->from != d->to || !lo_access_same(ends[0]->access, ends[1]->access)))
        return true;
  }
  return false;
}

lo_shape lo_find_shape(const lo_planner *p, lo_statement_set statements, int loop, lo_graph graph,
                       int lanes) {
  lo_shape shape = {.forward = true, .safe_lanes = INT_MAX};
  lo_statement_set successors[LO_MAX_STATEMENTS] = {0};

  for (int i = 0; i < graph.count; i++) {
    const lo_dependence *d = &graph.items[i];

    if (d->carrier != loop && d->carrier >= 0) {
      /* Carried by a jammed loop: from one copy to a later one, and so forwards. */
      shape.stalls |= d->kind == LO_DEPENDENCE_TRUE && (d->less & LO_LOOP_BIT(loop));
      continue;
    }
    bool carried = loop >= 0 && d->carrier == loop;
    if (carried && d->kind == LO_DEPENDENCE_TRUE && d->constant && d->distance % lanes)
      shape.stalls |= d->distance < (int64_t)STORE_QUEUE * lanes;
    if (carried && d->distance >= lanes && lanes > 1) {
      shape.safe_lanes = d->distance < shape.safe_lanes ? (int)d->distance : shape.safe_lanes;
    } else if (d->from == d->to) {
      shape.sequential |= !is_harmless(p, d, loop);
      shape.reductions |= d->kind == LO_DEPENDENCE_TRUE ? LO_STATEMENT_BIT(d->to) : 0;
    } else {
      successors[d->from] |= LO_STATEMENT_BIT(d->to);
      shape.forward &= d->from < d->to;
    }
  }
  if (loop >= 0) {
    shape.latency = recurrence_latency(p, statements, loop, graph, false);
    shape.forwarded_latency =
        shape.latency ? recurrence_latency(p, statements, loop, graph, true) : 0;
  }
  shape.component_count =
      shape.forward ? lo_components(successors, statements, shape.components)
                    : lo_order_components(p, successors, statements, loop, shape.components);
  shape.sequential |= shape.component_count < __builtin_popcountll(statements);
  return shape;
}
