/* Check that each instance of each statement runs exactly once, and nothing else runs.

   First, the bounds of each route must keep its statements in their domains, and each counter in
   the blocks that the loops around it have reached.  Counters then determine blocks, so a route
   runs an instance once at most.  It remains that no two routes of a statement meet, and that
   together they cover its domain. */
#include "validator.h"

/* Subtracting a route can leave parts that only later routes cover, and so on. */
enum { MAX_SUBTRACTIONS = 256 };

static void require_within(lo_validator *v, lo_domain domain) {
  for (int i = 0; i < domain.count; i++) {
    lo_extent saved = lo_save(v);
    lo_suppose_not(v->supposed, LO_UNTIED, domain.bounds[i]);
    lo_rule_out(v, saved, LO_FLAW_STRAY);
  }
}

static lo_domain in_block(const lo_validator *v, int b) {
  lo_arena *arena = v->nest->arena;
  lo_blocking blocking = v->schedule->blockings[b];
  lo_domain domain = {LO_NEW(arena, const lo_poly *, 2), 2};
  domain.bounds[0] = lo_poly_sub(arena, lo_poly_symbol(arena, LO_COUNTER(blocking.loop)),
                                 lo_poly_term(arena, LO_BLOCK_SYMBOL(b), blocking.size));
  domain.bounds[1] = lo_poly_scale(arena, domain.bounds[0], -1, blocking.size - 1);
  return domain;
}

static bool same_list(lo_domain a, lo_domain b) {
  return a.bounds == b.bounds && a.count == b.count;
}

static void check_confined(lo_validator *v, const lo_route *route) {
  const lo_kernel_part *part = &route->step->part;
  lo_extent saved = lo_save(v);
  lo_suppose_all(v->supposed, LO_UNTIED, route->bounds);
  for (int j = 0; j < part->kernel->jam_count; j++) {
    lo_jam jam = part->kernel->jams[j];
    if (part->unrolled & LO_LOOP_BIT(jam.loop))
      lo_suppose_all(v->supposed, LO_UNTIED,
                     in_block(v, lo_find_blocking(v->schedule, jam.loop, jam.factor)));
  }
  LO_EACH (b, route->blocked)
    require_within(v, in_block(v, b));
  require_within(v, part->kernel->within);
  lo_domain checked = {0};
  LO_EACH (s, route->step->statements)
    if (!same_list(checked, v->nest->statements[s].domain)) {
      checked = v->nest->statements[s].domain;
      require_within(v, checked);
    }
  lo_restore(v, saved);
}

/* The first route of STATEMENT from number FROM on, or the count of routes. */
static int next_route(const lo_validator *v, int statement, int from) {
  while (from < v->route_count && !(v->routes[from]->step->statements >> statement & 1))
    from++;
  return from;
}

static void check_disjoint(lo_validator *v, int s) {
  for (int i = next_route(v, s, 0); !v->flaw && i < v->route_count; i = next_route(v, s, i + 1))
    for (int j = next_route(v, s, i + 1); j < v->route_count; j = next_route(v, s, j + 1)) {
      lo_extent saved = lo_save(v);
      lo_suppose_all(v->supposed, LO_FIRST, v->routes[i]->bounds);
      lo_suppose_all(v->supposed, LO_FIRST, v->routes[j]->bounds);
      lo_rule_out(v, saved, LO_FLAW_REPEATED);
    }
}

/* Whether what is supposed plainly lies outside ROUTE. */
static bool avoids(lo_validator *v, const lo_route *route) {
  lo_extent saved = lo_save(v);
  lo_suppose_all(v->supposed, LO_FIRST, route->bounds);
  bool apart = lo_plainly_impossible(v);
  lo_restore(v, saved);
  return apart;
}

/* The routes from number FROM on must cover what is supposed.  What the first of them leaves is,
   for each of its bounds, the part in which that is the first to fail. */
/* NOLINTNEXTLINE(misc-no-recursion): no deeper than MAX_SUBTRACTIONS */
static void check_covered(lo_validator *v, int s, int from, int depth) {
  lo_extent saved = lo_save(v);
  lo_require(v, depth < MAX_SUBTRACTIONS, LO_FLAW_UNDECIDED);
  int r = next_route(v, s, from);
  while (r < v->route_count && avoids(v, v->routes[r]))
    r = next_route(v, s, r + 1);
  if (r == v->route_count) {
    lo_rule_out(v, saved, LO_FLAW_MISSED);
    return;
  }
  lo_domain bounds = v->routes[r]->bounds;
  for (int i = 0; i < bounds.count; i++) {
    lo_extent before = lo_save(v);
    lo_suppose_not(v->supposed, LO_FIRST, bounds.bounds[i]);
    bool needless = lo_plainly_impossible(v);
    if (!needless)
      check_covered(v, s, r + 1, depth + 1);
    lo_restore(v, before);
    if (!needless)
      lo_suppose(v->supposed, LO_FIRST, bounds.bounds[i]);
  }
  lo_restore(v, saved);
}

/* Whether an earlier statement has the same domain and the same routes. */
static bool has_twin(const lo_validator *v, int s) {
  lo_statement_set twins = LO_STATEMENT_BIT(s) - 1;
  for (int r = 0; r < v->route_count; r++) {
    lo_statement_set there = v->routes[r]->step->statements;
    twins &= there >> s & 1 ? there : ~there;
  }
  LO_EACH (twin, twins)
    if (same_list(v->nest->statements[twin].domain, v->nest->statements[s].domain))
      return true;
  return false;
}

void lo_check_instances(lo_validator *v) {
  for (int r = 0; r < v->route_count; r++)
    check_confined(v, v->routes[r]);
  for (int s = 0; s < v->nest->statement_count; s++) {
    if (has_twin(v, s))
      continue;
    check_disjoint(v, s);
    lo_extent saved = lo_save(v);
    lo_suppose_all(v->supposed, LO_FIRST, v->nest->statements[s].domain);
    check_covered(v, s, 0, 0);
    lo_restore(v, saved);
  }
}
