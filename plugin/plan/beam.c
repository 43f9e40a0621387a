/* Plan a nest and its rewritten forms, and keep the cheapest plan.

   A beam search: each rewrite that applies to a nest of the beam gives a candidate, which is
   planned, and the cheapest few candidates are the next beam.  Most nests admit no rewrite, or are
   done after one.  So rewrites are composed only while a scalar loop is left, each set of them is
   planned in one order only, and the planner's work on all candidates together has a budget.

   Skewing comes last, on the source or on the nest in which its recurrences stay in variables. */
#include <string.h>

#include "loopopt/rewrite.h"
#include "cycles.h"

enum { DEPTH = 2, WIDTH = 2, COMPOSITION_BUDGET = 3000 };
/* A candidate that costs this many times the best is not rewritten further. */
#define HOPELESS_RATIO 2.0

typedef struct candidate {
  const lo_nest *nest;
  lo_graph graph;
  const lo_plan *plan; /* NULL if the planner found none */
  unsigned rewrites;   /* those that made it, by their places in lo_rewrites */
  unsigned applied;    /* ... and as transformations */
} candidate;

typedef struct beam {
  candidate items[WIDTH]; /* the cheapest first */
  int count;
} beam;

typedef struct search {
  lo_contest contest;
  const lo_planner *source;
  bool improvable;
  int work;
  candidate forwarded;                 /* the source after that rewrite alone, if it applies */
  bool planned[1 << LO_REWRITE_COUNT]; /* for each set of rewrites */
} search;

static bool has_scalar_loop(lo_arena *arena, const lo_plan *plan) {
  lo_plan_list plans = lo_plan_nodes(arena, plan);
  for (int i = 0; i < plans.count; i++) {
    const lo_plan *kernel = plans.items[i];
    if (kernel->kind == LO_PLAN_KERNEL && kernel->loop >= 0 && !kernel->vector && !kernel->peeled)
      return true;
  }
  return false;
}

static bool best_is_scalar(const search *s) {
  const lo_choice *best = &s->contest.best;
  return s->contest.policy.ignore_cost || !best->plan ||
         has_scalar_loop(best->nest->arena, best->plan);
}

static const lo_plan *find_skewed_jam(const lo_nest *nest, const lo_plan *plan) {
  lo_plan_list plans = lo_plan_nodes(nest->arena, plan);
  for (int i = 0; i < plans.count; i++)
    if (plans.items[i]->jam_count && nest->loops[plans.items[i]->loop].skew)
      return plans.items[i];
  return NULL;
}

/* Plan P's nest, which the transformations APPLIED have made, and let it compete. */
static const lo_plan *enter(search *s, lo_planner *p, unsigned applied) {
  lo_contest *c = &s->contest;
  const lo_plan *plan = lo_plan_scope(p, (lo_scope){.statements = lo_statements_in(p->nest, -1)});
  s->work += p->work;
  c->blocked |= p->blocked;
  c->exhausted |= p->exhausted;
  if (!plan || lo_better(p, c->best.plan, plan) != plan ||
      ((applied & LO_TRANSFORM_BIT(SKEW)) && !find_skewed_jam(p->nest, plan)))
    return plan;
  const lo_storage *storage = lo_assign_storage(p, plan);
  if (storage)
    c->best = (lo_choice){
        .nest = p->nest, .plan = plan, .storage = storage, .applied = plan->applied | applied};
  return plan;
}

static void keep_if_cheap(beam *b, candidate c) {
  int at = b->count;
  b->count += b->count < WIDTH;
  for (; at > 0 && c.plan->cost < b->items[at - 1].plan->cost; at--)
    if (at < WIDTH)
      b->items[at] = b->items[at - 1];
  if (at < WIDTH)
    b->items[at] = c;
}

static bool is_promising(const search *s, const candidate *c) {
  const lo_plan *best = s->contest.best.plan;
  return s->work < COMPOSITION_BUDGET && best_is_scalar(s) &&
         (s->contest.policy.ignore_cost || !best || c->plan->cost < HOPELESS_RATIO * best->cost);
}

static bool is_wanted(const search *s, const lo_rewrite *rewrite) {
  if (!(s->contest.policy.transforms >> rewrite->transform & 1))
    return false;
  return rewrite->need == LO_NEED_NOTHING ||
         (s->improvable && (rewrite->need == LO_NEED_SCALAR_SOURCE || best_is_scalar(s)));
}

static bool is_well_formed(search *s, const lo_nest *nest, const char *rewrite) {
  const char *flaw = s->contest.policy.checked ? lo_check_nest(nest) : NULL;
  if (flaw)
    s->contest.flaw = lo_format(nest->arena, "after %s, %s", rewrite, flaw);
  return !flaw;
}

/* Try rewrite number R on FROM, and offer the result to the beam NEXT. */
static void try_rewrite(search *s, const candidate *from, int r, beam *next) {
  const lo_rewrite *rewrite = &lo_rewrites[r];
  lo_policy policy = s->contest.policy;
  candidate c = {.rewrites = from->rewrites | 1U << r,
                 .applied = from->applied | 1U << rewrite->transform};
  if (s->planned[c.rewrites] || !is_wanted(s, rewrite) ||
      (from->rewrites && !is_promising(s, from)))
    return;
  lo_rewrite_input in = {from->nest, from->graph, policy.ignore_cost, lo_node_cycles};
  c.nest = lo_apply_rewrite(rewrite, &in);
  if (!c.nest)
    return;
  s->planned[c.rewrites] = true;
  if (!is_well_formed(s, c.nest, rewrite->name))
    return;
  lo_planner p;
  lo_start_planner(&p, c.nest, policy);
  c.graph = p.graph;
  c.plan = enter(s, &p, c.applied);
  if (c.plan)
    keep_if_cheap(next, c);
  if (c.applied == LO_TRANSFORM_BIT(FORWARD))
    s->forwarded = c;
}

/* Returns the kernel with jammed rows, if the plan has one. */
static const lo_plan *try_skew(search *s, const candidate *from, int slack) {
  lo_policy policy = s->contest.policy;
  lo_rewrite_input in = {from->nest, from->graph, policy.ignore_cost, lo_node_cycles};
  const lo_nest *nest = from->nest ? lo_skew_loops(&in, slack) : NULL;
  if (!nest || !is_well_formed(s, nest, "skew"))
    return NULL;
  /* In any other order, the planner would price the loops as if they made a rectangle. */
  policy.transforms &= ~(LO_TRANSFORM_BIT(INTERCHANGE) | LO_TRANSFORM_BIT(TILE));
  lo_planner p;
  lo_start_planner(&p, nest, policy);
  memcpy(p.trips, s->source->trips, sizeof p.trips);
  const lo_plan *plan = enter(s, &p, from->applied | LO_TRANSFORM_BIT(SKEW));
  return plan ? find_skewed_jam(nest, plan) : NULL;
}

/* In lanes, one more step between the rows takes the move to the next lane off the recurrence. */
static void try_skews(search *s, const candidate *source) {
  const unsigned needed = LO_TRANSFORM_BIT(SKEW) | LO_TRANSFORM_BIT(JAM);
  if ((needed & ~s->contest.policy.transforms) || !s->improvable || !best_is_scalar(s))
    return;
  const candidate *bases[] = {&s->forwarded, source};
  for (int i = 0; i < 2; i++) {
    const lo_plan *kernel = try_skew(s, bases[i], 0);
    if (kernel && kernel->wavefront) {
      try_skew(s, bases[i], 1);
      return;
    }
  }
}

lo_contest lo_plan_rewrites(lo_planner *p, bool improvable) {
  search s = {.contest.policy = p->policy, .source = p, .improvable = improvable};
  const candidate source = {.nest = p->nest, .graph = p->graph, .plan = enter(&s, p, 0)};
  beam now = {.items = {source}, .count = 1};
  for (int depth = 0; depth < DEPTH; depth++) {
    beam next = {0};
    for (int i = 0; i < now.count; i++)
      for (int r = 0; r < LO_REWRITE_COUNT; r++)
        try_rewrite(&s, &now.items[i], r, &next);
    now = next;
  }
  try_skews(&s, &source);
  return s.contest;
}
