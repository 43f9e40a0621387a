/* Pass several finished results on at once, as in a row of an interval table.

       for (j) {                                for (kk += 4) {
         for (k < j)                              for (k in kk) { finish x[k];
           x[j] = min(x[j], x[k] + b[k][j]);        for (j after k, in kk) x[j] = min(...); }
         finish x[j];                             for (j after kk), in vectors,
       }                                            x[j] = min(...) for each k in kk; }

   The finishing statements have been sunk, so they are the last count of the inner loop.  With one
   k at a time, each pass would load and store all of x, and wait for the stores of the last pass,
   which lie one element aside.  Every x[j] still takes its terms in their order. */
#include "substitution.h"

#include "cycles.h"
#include "loopopt/pair.h"

enum { MAX_JAMMED_NODES = 200, TERMS = 4 };

typedef struct triangle {
  const lo_planner *p;
  lo_scope scope;
  int results, terms;       /* the outer loop of the source, and the inner one */
  const lo_poly *cut;       /* the upper bound of TERMS */
  lo_statement_set updates; /* the statements that keep to it */
  int node_count;           /* of those */
} triangle;

/* All the other statements must lie beyond the cut. */
static bool find_updates(triangle *t) {
  const lo_nest *nest = t->p->nest;
  LO_EACH (s, t->scope.statements) {
    const lo_statement *statement = &nest->statements[s];
    if (lo_domain_decide(nest->facts, statement->domain, t->cut) == LO_NO)
      continue;
    if (!lo_domain_same(nest->facts, statement->domain, nest->loops[t->terms].domain))
      return false;
    t->updates |= LO_STATEMENT_BIT(s);
    t->node_count += statement->node_count;
  }
  return t->updates && t->updates != t->scope.statements;
}

static bool runs_forwards(const triangle *t, lo_loop_set loops) {
  lo_graph graph = lo_active(t->p, t->p->graph, t->scope);
  for (int i = 0; i < graph.count; i++)
    if (graph.items[i].greater & loops)
      return false;
  return true;
}

static const lo_plan *plan_fringe(const triangle *t) {
  lo_planner scalar = *t->p;
  scalar.policy.transforms &= ~LO_TRANSFORM_BIT(WIDEN);
  lo_scope scope = t->scope;
  scope.done |= LO_LOOP_BIT(t->terms);
  lo_range range = {&scalar, scope, t->results, .graph = lo_active(t->p, t->p->graph, scope)};
  lo_plan *kernel = (lo_plan *)lo_one_loop(&range, scope.statements); /* just made */
  kernel->peeled = true;
  return lo_wrap(t->p, LO_PLAN_LOOP, t->terms, kernel);
}

/* In the core, the cut holds for any result with any of the block's terms. */
static bool is_in_core(const triangle *t, const lo_dependence *d) {
  const lo_nest *nest = t->p->nest;
  lo_pair pair;
  lo_start_pair(&pair, nest, lo_end_of(t->p, d, false), lo_end_of(t->p, d, true));
  lo_pair_add_domains(&pair, nest->statements[d->from].domain, nest->statements[d->to].domain);
  LO_EACH (outer, t->scope.done)
    lo_pair_add_gap(&pair, outer, 1, 1, 0, true);
  for (int instance = 0; instance < 2; instance++) {
    lo_pair_add_gap(&pair, t->terms, instance, 1, 0, false);
    lo_system_add(&pair.system, t->cut, instance, 1);
  }
  return lo_system_solve(&pair.system) != LO_NO;
}

static lo_graph graph_of_core(const triangle *t) {
  lo_graph all = lo_active(t->p, t->p->graph, lo_narrowed(t->scope, t->updates)), core = {0};
  for (int i = 0; i < all.count; i++)
    if (is_in_core(t, &all.items[i]))
      *LO_APPEND(t->p->arena, core.items, core.count) = all.items[i];
  return core;
}

static const lo_plan *plan_core(const triangle *t) {
  lo_scope scope = lo_narrowed(t->scope, t->updates);
  lo_plan kernel = {.statements = t->updates,
                    .loop = t->results,
                    .jams = {{t->terms, TERMS}},
                    .jam_count = 1,
                    .graph = graph_of_core(t),
                    .applied = LO_TRANSFORM_BIT(JAM) | LO_TRANSFORM_BIT(INTERCHANGE)};
  scope.done |= LO_LOOP_BIT(t->terms);
  const lo_plan *core = lo_make_kernel(t->p, scope, kernel, LO_PRICE_PLANNED);
  return core->vector ? core : NULL;
}

static const lo_plan *plan_blocks(const triangle *t) {
  const lo_planner *p = t->p;
  const lo_plan *core = TERMS * t->node_count <= MAX_JAMMED_NODES ? plan_core(t) : NULL;
  if (!core)
    return NULL;
  lo_plan side = {.loop = t->terms, .size = TERMS, .cut = t->cut, .cut_loop = t->results};
  const lo_plan *parts[] = {lo_on_side(p, LO_PLAN_FRINGE, &side, plan_fringe(t)),
                            lo_on_side(p, LO_PLAN_CORE, &side, core)};
  lo_plan *plan = lo_wrap(p, LO_PLAN_BLOCKS, t->terms, lo_sequence(p, parts, 2, 0));
  lo_sizes sizes = lo_usual_sizes(p);
  plan->size = TERMS;
  plan->cost = lo_plan_cycles(p->nest, plan, &sizes);
  return plan;
}

const lo_plan *lo_plan_substitution(const lo_planner *p, lo_scope scope, lo_loop_set loops) {
  if (__builtin_popcount(loops) != 2 || scope.stripped)
    return NULL;
  triangle t = {p, scope, __builtin_ctz(loops), .terms = __builtin_ctz(loops & (loops - 1))};
  const lo_nest_loop *inner = &p->nest->loops[t.terms];
  if (inner->clipped || lo_poly_at(inner->upper, LO_COUNTER(t.results)) != 1 ||
      lo_poly_at(inner->lower, LO_COUNTER(t.results)))
    return NULL;
  t.cut = lo_poly_sub(p->arena, inner->upper, lo_poly_symbol(p->arena, LO_COUNTER(t.terms)));
  if (!t.cut || !find_updates(&t) || !runs_forwards(&t, loops))
    return NULL;
  return plan_blocks(&t);
}
