/* Allen and Kennedy's algorithm, with a choice at each level.

   A set of statements is either kept together inside one of the loops that they share, any one that
   no dependence runs against, or split into the components of its dependence graph, which are then
   planned one by one and fused again where that costs nothing.  The cheapest alternative wins, and
   the order of the source wins a tie.

   Each step takes a loop, a strip or a proper subset, so the recursion is at most a few times as
   deep as the nest.  Answers are remembered, and the number of questions is limited. */
#include "loopopt/work.h"
#include "planner.h"
#include "substitution.h"

enum { WORK_LIMIT = 3000, MAX_BAND = 3 };
/* A packed panel is meant to stay in the first cache. */
enum { PANEL_ROW_BYTES = 1024, PANEL_ROWS = 32 };

static const lo_plan *remembered(lo_planner *p, int table, lo_planning *plan, lo_scope scope) {
  lo_memo **bucket = &p->memo[table][(scope.statements % 61 + scope.done) % LO_MEMO_BUCKETS];
  for (const lo_memo *m = *bucket; m; m = m->next)
    if (m->scope.statements == scope.statements && m->scope.done == scope.done &&
        m->scope.stripped == scope.stripped && m->scope.along == scope.along)
      return m->plan;
  p->work += __builtin_popcountll(scope.statements);
  p->exhausted = p->work > WORK_LIMIT || lo_out_of_work();
  const lo_plan *result = p->exhausted ? NULL : plan(p, scope);
  lo_memo *entry = LO_NEW(p->arena, lo_memo, 1);
  *entry = (lo_memo){scope, result, *bucket};
  *bucket = entry;
  return result;
}

static lo_loop_set shared_loops(const lo_planner *p, lo_scope scope, bool *perfect) {
  lo_loop_set all = ~(lo_loop_set)0, any = 0;
  LO_EACH (s, scope.statements) {
    all &= lo_remaining(p, scope, s);
    any |= lo_remaining(p, scope, s);
  }
  *perfect = all == any;
  return all;
}

/* The loops that cannot come next, because a dependence would run backwards in them. */
static lo_loop_set opposed_loops(lo_graph active) {
  lo_loop_set opposed = 0;
  for (int i = 0; i < active.count; i++)
    opposed |= active.items[i].greater;
  return opposed;
}

/* A panel that is both filled and read in SCOPE, or -1.  It is filled in one iteration of the loops
   that do not subscript it and read in all, so those loops must go inside its strips. */
static int panel_in(const lo_planner *p, lo_scope scope, lo_loop_set *allowed) {
  int panel = -1;
  *allowed = ~(lo_loop_set)0;
  for (int a = 0; a < p->nest->array_count; a++) {
    lo_statement_set users = p->users[a] & scope.statements;
    if (p->nest->arrays[a].is_panel && (users & (users - 1))) {
      panel = a;
      *allowed &= p->nest->arrays[a].private_in;
    }
  }
  return panel;
}

static const lo_plan *keep_together(lo_planner *p, lo_scope scope) {
  bool perfect = false;
  lo_loop_set loops = shared_loops(p, scope, &perfect);
  int count = __builtin_popcount(loops);
  lo_loop_set allowed = 0;
  if (panel_in(p, scope, &allowed) >= 0) {
    loops &= allowed & ~scope.stripped;
    perfect = false;
  }
  if (perfect && count <= 1)
    return lo_plan_innermost(p, scope, count ? __builtin_ctz(loops) : -1);
  lo_loop_set opposed = opposed_loops(lo_active(p, p->graph, scope));
  p->blocked |= (opposed & loops) != 0;
  const lo_plan *best = NULL;
  LO_EACH (loop, loops & ~opposed) {
    lo_scope inner = scope;
    inner.done |= LO_LOOP_BIT(loop);
    lo_plan *plan = lo_wrap(p, LO_PLAN_LOOP, loop, lo_plan_scope(p, inner));
    if (plan) {
      plan->once = lo_trips(p, scope, loop) <= 1;
      plan->cost = (plan->cost + 1) * lo_trips(p, scope, loop);
      plan->applied |= lo_interchange_for(p, scope, loop);
    }
    best = lo_better(p, best, plan);
  }
  return perfect && count <= MAX_BAND ? lo_better(p, best, lo_plan_band(p, scope, loops)) : best;
}

static const lo_plan *together(lo_planner *p, lo_scope scope, lo_statement_set statements) {
  return remembered(p, 1, keep_together, lo_narrowed(scope, statements));
}

/* Where the costliest part works in tiles of a loop that all share, the others join it in each
   tile, while its data is in the cache. */
static const lo_plan *sequence_in_tiles(lo_planner *p, const lo_plan **children, int count,
                                        unsigned applied, lo_loop_set free) {
  const lo_plan *tiled = children[0];
  for (int i = 1; i < count; i++)
    tiled = children[i]->cost > tiled->cost ? children[i] : tiled;
  if (count == 1 || tiled->kind != LO_PLAN_BLOCKS || !(free & LO_LOOP_BIT(tiled->loop)) ||
      (tiled->applied & LO_TRANSFORM_BIT(EXPAND)))
    return lo_sequence(p, children, count, applied);
  for (int i = 0; i < count; i++) {
    applied |= children[i]->applied;
    if (children[i]->kind == LO_PLAN_BLOCKS && children[i]->loop == tiled->loop &&
        children[i]->size == tiled->size)
      children[i] = children[i]->children[0];
  }
  lo_plan *joined =
      lo_wrap(p, LO_PLAN_BLOCKS, tiled->loop, lo_sequence(p, children, count, applied));
  joined->size = tiled->size;
  joined->along = tiled->along;
  return joined;
}

static const lo_plan *fuse_greedily(lo_planner *p, lo_scope scope, lo_loop_set free,
                                    const lo_statement_set *parts, int count) {
  const lo_plan *children[LO_MAX_STATEMENTS];
  int child_count = 0;
  unsigned applied = 0;
  lo_loop_set seen = 0;
  for (int i = 0; i < count; i++) {
    const lo_plan *next = lo_plan_scope(p, lo_narrowed(scope, parts[i]));
    if (!next)
      return NULL;
    const lo_plan *last = child_count ? children[child_count - 1] : NULL;
    const lo_plan *both = last && (p->policy.transforms & LO_TRANSFORM_BIT(FUSE))
                              ? together(p, scope, last->statements | parts[i])
                              : NULL;
    if (both && both->cost <= (last->cost + next->cost) * 1.02)
      children[child_count - 1] = both;
    else
      children[child_count++] = next;
  }
  for (int i = 0; i < child_count; i++) {
    lo_loop_set loops = 0;
    LO_EACH (s, children[i]->statements)
      loops |= lo_remaining(p, scope, s);
    applied |= loops & seen ? LO_TRANSFORM_BIT(DISTRIBUTE) : 0;
    seen |= loops;
  }
  applied |= applied && child_count < count ? LO_TRANSFORM_BIT(FUSE) : 0;
  return sequence_in_tiles(p, children, child_count, applied, free);
}

/* Work in strips of the loops in which a variable ties two components together. */
static const lo_plan *strip(lo_planner *p, lo_scope scope, lo_loop_set loops) {
  lo_loop_set allowed = 0;
  int panel = panel_in(p, scope, &allowed);
  int64_t long_size = panel < 0 ? LO_LONG_STRIP : PANEL_ROW_BYTES;
  for (int bytes = 1; panel >= 0 && bytes < p->nest->arrays[panel].type->size; bytes *= 2)
    long_size /= 2;
  int64_t short_size = panel >= 0 && __builtin_popcount(loops) == 2 ? PANEL_ROWS : LO_SHORT_STRIP;
  const lo_plan *best = NULL;
  for (int along = LO_MAX_LOOPS - 1; !(loops & ~allowed) && along >= 0; along--) {
    if (!(loops & LO_LOOP_BIT(along)))
      continue;
    lo_scope inner = {scope.statements, scope.done, scope.stripped | loops,
                      scope.along | LO_LOOP_BIT(along)};
    const lo_plan *plan = lo_plan_scope(p, inner);
    LO_EACH (loop, loops & ~LO_LOOP_BIT(along))
      plan = lo_in_blocks(p, loop, short_size, plan);
    lo_plan *outermost = lo_wrap(p, LO_PLAN_BLOCKS, along, plan);
    if (outermost) {
      outermost->size = long_size;
      outermost->applied |= LO_TRANSFORM_BIT(EXPAND);
    }
    best = lo_better(p, best, outermost);
  }
  return best;
}

static const lo_plan *distribute(lo_planner *p, lo_scope scope, lo_loop_set shared) {
  lo_graph active = lo_active(p, p->graph, scope);
  lo_statement_set successors[LO_MAX_STATEMENTS] = {0}, parts[LO_MAX_STATEMENTS];
  for (int i = 0; i < active.count; i++)
    successors[active.items[i].from] |= LO_STATEMENT_BIT(active.items[i].to);
  int count = lo_components(successors, scope.statements, parts);
  if (count == 1)
    return NULL;
  lo_loop_set ties = 0;
  for (int a = 0; a < p->nest->array_count; a++) {
    lo_statement_set users = p->users[a] & scope.statements;
    if (!users || !lo_unbuffered(p, scope, a))
      continue;
    LO_EACH (s, users)
      successors[s] |= users;
    for (int i = 0; i < count; i++)
      ties |= (users & parts[i]) && (users & ~parts[i]) ? lo_unbuffered(p, scope, a) : 0;
  }
  count = lo_components(successors, scope.statements, parts);
  lo_loop_set free = shared & ~opposed_loops(active) & ~scope.stripped, allowed = 0;
  int panel = panel_in(p, scope, &allowed);
  if (panel >= 0 && lo_unbuffered(p, scope, panel))
    free &= allowed;
  if (count > 1)
    return fuse_greedily(p, scope, free, parts, count);
  ties &= shared;
  return ties && !(ties & opposed_loops(active)) ? strip(p, scope, ties) : NULL;
}

static const lo_plan *choose(lo_planner *p, lo_scope scope) {
  bool perfect = false;
  lo_loop_set loops = shared_loops(p, scope, &perfect);
  const lo_plan *best = together(p, scope, scope.statements);
  if (perfect && __builtin_popcount(loops) <= 1)
    return best;
  best = lo_better(p, best, distribute(p, scope, loops));
  best = lo_better(p, best, perfect ? lo_plan_substitution(p, scope, loops) : NULL);
  if (!(p->policy.transforms & LO_TRANSFORM_BIT(REGISTER_BLOCK)))
    return best;
  best = lo_better(p, best, perfect ? lo_plan_register_block(p, scope, lo_plan_scope) : NULL);
  return lo_better(p, best, loops ? lo_plan_triangle(p, scope, lo_plan_scope) : NULL);
}

const lo_plan *lo_plan_scope(lo_planner *p, lo_scope scope) {
  return remembered(p, 0, choose, scope);
}
