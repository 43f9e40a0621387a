/* Split the range of an innermost loop where a dependence or a condition changes. */
#include "cycles.h"

enum { MAX_PIECES = 5 };

/* Add the point at which BOUND changes sign, as a bound that holds from there on. */
static void add_cut(const lo_range *r, lo_poly_list *cuts, const lo_poly *bound) {
  int64_t step = lo_poly_is_affine(bound) ? lo_poly_at(bound, LO_COUNTER(r->loop)) : 0;
  if (step && cuts->count < 2 * MAX_PIECES)
    *LO_APPEND(r->p->arena, cuts->items, cuts->count) =
        step > 0 ? bound : lo_poly_scale(r->p->arena, bound, -1, -1);
}

static lo_poly_list find_cuts(const lo_range *r) {
  const lo_planner *p = r->p;
  lo_poly_list cuts = {0};
  LO_EACH (s, r->scope.statements) {
    const lo_statement *statement = &p->nest->statements[s];
    for (int n = 0; n < statement->node_count; n++)
      if (statement->nodes[n].op == LO_OP_TEST)
        add_cut(r, &cuts, statement->nodes[n].poly);
  }
  /* Two subscripts that move at different speeds meet once. */
  for (int i = 0; i < r->graph.count; i++) {
    const lo_dependence *d = &r->graph.items[i];
    const lo_access *a = lo_end_of(p, d, false)->access, *b = lo_end_of(p, d, true)->access;
    if (d->carrier != r->loop || d->kind != LO_DEPENDENCE_TRUE || a->array != b->array ||
        !a->subscripted || !b->subscripted)
      continue;
    for (int k = 0; k < p->nest->arrays[a->array].rank; k++) {
      const lo_poly *gap = lo_poly_sub(p->arena, a->subscripts[k], b->subscripts[k]);
      add_cut(r, &cuts, gap);
      add_cut(r, &cuts, lo_poly_scale(p->arena, gap, 1, -1));
    }
  }
  return cuts;
}

/* Whether a piece has at most a few iterations. */
static bool is_sliver(const lo_range *r, lo_domain domain) {
  lo_system system;
  lo_system_start(&system);
  for (int instance = 0; instance < 2; instance++)
    lo_system_add_domain(&system, domain, instance);
  LO_EACH (loop, r->scope.done | LO_LOOP_BIT(r->loop)) {
    lo_system_row(&system, loop == r->loop ? -2 : 0, loop != r->loop);
    lo_system_add_counter(&system, loop, 1, 1);
    lo_system_add_counter(&system, loop, 0, -1);
  }
  return lo_system_solve(&system) == LO_NO;
}

static const lo_plan *plan_pieces(const lo_range *r) {
  lo_planner *p = r->p;
  lo_poly_list cuts = find_cuts(r);
  lo_domain whole =
      p->nest->loops[p->nest->statements[__builtin_ctzll(r->scope.statements)].loop].domain;
  lo_domain pieces[MAX_PIECES] = {{0}};
  int count = 1;
  for (int c = 0; c < cuts.count; c++)
    for (int i = count - 1; i >= 0 && count < MAX_PIECES; i--) {
      if (lo_domain_decide(p->nest->facts, lo_domain_meet(p->arena, whole, pieces[i]),
                           cuts.items[c]) != LO_MAYBE)
        continue;
      for (int later = count++; later > i; later--)
        pieces[later] = pieces[later - 1];
      pieces[i] =
          lo_domain_with(p->arena, pieces[i], lo_poly_scale(p->arena, cuts.items[c], -1, -1));
      pieces[i + 1] = lo_domain_with(p->arena, pieces[i + 1], cuts.items[c]);
    }
  if (count == 1)
    return NULL;
  bool slivers[MAX_PIECES];
  int long_count = 0;
  for (int i = 0; i < count; i++) {
    slivers[i] = is_sliver(r, lo_domain_meet(p->arena, whole, pieces[i]));
    long_count += !slivers[i];
  }
  const lo_plan *children[MAX_PIECES];
  for (int i = 0; i < count; i++) {
    lo_range piece = {
        p, r->scope, r->loop, pieces[i],
        lo_find_dependences(
            p->nest, (lo_graph_scope){r->scope.statements, r->scope.done, pieces[i], false})};
    lo_plan *inner = (lo_plan *)(slivers[i] ? lo_one_loop(&piece, r->scope.statements)
                                            : lo_plan_range(&piece)); /* just made */
    inner->peeled = slivers[i];
    inner->vector &= !slivers[i];
    inner->reductions = slivers[i] ? 0 : inner->reductions;
    inner->applied &= slivers[i] ? ~(LO_TRANSFORM_BIT(WIDEN) | LO_TRANSFORM_BIT(PREDICATE)) : ~0U;
    lo_plan *plan = lo_wrap(p, LO_PLAN_PIECE, r->loop, inner);
    plan->within = pieces[i];
    plan->shares = slivers[i] ? 0 : long_count;
    plan->cost = plan->cost / (slivers[i] ? p->trips[r->loop] : long_count) + LO_PIECE_CYCLES;
    children[i] = plan;
  }
  return lo_sequence(p, children, count, LO_TRANSFORM_BIT(SPLIT_RANGE));
}

const lo_plan *lo_plan_innermost(lo_planner *p, lo_scope scope, int loop) {
  lo_range r = {p, scope, loop, {0}, lo_active(p, p->graph, scope)};
  const lo_plan *best = lo_plan_range(&r);
  if (loop < 0 || lo_trips(p, scope, loop) <= 1 ||
      !(p->policy.transforms & LO_TRANSFORM_BIT(SPLIT_RANGE)))
    return best;
  return lo_better(p, best, plan_pieces(&r));
}
