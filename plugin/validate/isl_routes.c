/* Follow the schedule from its root to each kernel, collecting the bounds on the way.  The other
   checks take for granted what this one finds of its form:
   - a bound has only parameters and the symbols of the loops around it, and no symbol is set twice;
   - each counter of a statement is either set by a loop or unrolled, and no other counter is set;
   - a kernel lists each of its statements once for each combination of offsets. */
#include "validator.h"

enum { MAX_ROUTE_DEPTH = 128, MAX_ROUTES = 2000 };

static bool is_counter(const lo_validator *v, lo_monomial monomial) {
  return monomial >= LO_COUNTER(0) && monomial < (lo_monomial)LO_COUNTER(v->nest->loop_count);
}

static bool is_block(const lo_validator *v, lo_monomial monomial) {
  return monomial >= LO_BLOCK_SYMBOL(0) &&
         monomial < (lo_monomial)LO_BLOCK_SYMBOL(v->schedule->blocking_count);
}

static bool has_value(const lo_validator *v, const lo_route *route, lo_monomial monomial) {
  if (is_counter(v, monomial))
    return route->counted >> (monomial - LO_COUNTER(0)) & 1;
  if (is_block(v, monomial))
    return route->blocked >> (monomial - LO_BLOCK_SYMBOL(0)) & 1;
  for (; monomial; monomial >>= 8)
    if ((monomial & 0xff) < LO_FIRST_PARAMETER || (monomial & 0xff) >= LO_FIRST_SCRATCH)
      return false;
  return true;
}

static lo_domain joined(const lo_validator *v, lo_domain a, lo_domain b) {
  lo_domain both = {LO_NEW(v->nest->arena, const lo_poly *, a.count + b.count), a.count + b.count};
  for (int i = 0; i < both.count; i++)
    both.bounds[i] = i < a.count ? a.bounds[i] : b.bounds[i - a.count];
  return both;
}

static bool has_proper_arity(const lo_step *step) {
  switch (step->kind) {
  case LO_STEP_SEQUENCE:
    return !step->symbol && !step->bounds.count;
  case LO_STEP_IF:
    return !step->symbol && step->bounds.count && step->child_count >= 1 && step->child_count <= 2;
  case LO_STEP_LOOP:
    return step->symbol && step->child_count == 1;
  default:
    return !step->child_count && step->symbol == LO_COUNTER(step->part.kernel->loop) &&
           (step->symbol || !step->bounds.count);
  }
}

/* Give the symbol of ROUTE's step a value.  False if that or a bound is out of place. */
static bool enter(const lo_validator *v, lo_route *route) {
  const lo_step *step = route->step;
  lo_monomial symbol = (lo_monomial)step->symbol;
  if (symbol && (has_value(v, route, symbol) || !(is_counter(v, symbol) || is_block(v, symbol))))
    return false;
  if (is_counter(v, symbol))
    route->counted |= LO_LOOP_BIT(symbol - LO_COUNTER(0));
  else if (symbol)
    route->blocked |= UINT32_C(1) << (symbol - LO_BLOCK_SYMBOL(0));
  for (int i = 0; i < step->bounds.count; i++) {
    const lo_poly *bound = step->bounds.bounds[i];
    if (!bound || (symbol && !lo_poly_at(bound, symbol)))
      return false;
    for (int t = 0; t < bound->count; t++)
      if (!has_value(v, route, bound->terms[t].monomial))
        return false;
  }
  route->bounds = symbol ? joined(v, route->bounds, step->bounds) : route->bounds;
  return true;
}

/* The loops that the kernel unrolls must be jams, each in a block of its factor. */
static bool sets_each_counter(const lo_validator *v, const lo_route *route) {
  const lo_kernel_part *part = &route->step->part;
  lo_loop_set unrolled = 0, blocked = 0;
  for (int j = 0; j < part->kernel->jam_count; j++) {
    lo_jam jam = part->kernel->jams[j];
    if (!(part->unrolled & LO_LOOP_BIT(jam.loop)))
      continue;
    int b = lo_find_blocking(v->schedule, jam.loop, jam.factor);
    if (b < 0 || !(route->blocked >> b & 1) || ((route->counted | unrolled) >> jam.loop & 1))
      return false;
    unrolled |= LO_LOOP_BIT(jam.loop);
  }
  LO_EACH (b, route->blocked)
    blocked |= LO_LOOP_BIT(v->schedule->blockings[b].loop);
  LO_EACH (s, route->step->statements)
    if (s >= v->nest->statement_count ||
        lo_nest_around(v->nest, v->nest->statements[s].loop) != (route->counted | unrolled))
      return false;
  return unrolled == part->unrolled && !(blocked & ~(route->counted | unrolled));
}

static int offsets_in(const lo_kernel_part *part, int jam) {
  const lo_jam *j = &part->kernel->jams[jam];
  return part->unrolled & LO_LOOP_BIT(j->loop) ? j->factor : 1;
}

static void check_copies(lo_validator *v, const lo_step *kernel) {
  const lo_kernel_part *part = &kernel->part;
  int bodies = 1;
  for (int j = 0; j < part->kernel->jam_count; j++)
    bodies *= offsets_in(part, j);
  lo_statement_set *listed = LO_NEW(v->nest->arena, lo_statement_set, bodies);
  for (int c = 0; c < part->copy_count; c++) {
    const lo_jam_copy *copy = &part->copies[c];
    int body = 0, s = copy->statement;
    bool inside = s >= 0 && s < LO_MAX_STATEMENTS && (kernel->statements >> s & 1);
    for (int j = 0; inside && j < part->kernel->jam_count; j++) {
      inside = copy->offsets[j] >= 0 && copy->offsets[j] < offsets_in(part, j);
      body = inside ? body * offsets_in(part, j) + copy->offsets[j] : 0;
    }
    lo_require(v, inside, LO_FLAW_STRAY);
    if (!inside)
      return;
    lo_require(v, !(listed[body] >> s & 1), LO_FLAW_REPEATED);
    listed[body] |= LO_STATEMENT_BIT(s);
  }
  for (int body = 0; body < bodies; body++)
    lo_require(v, listed[body] == kernel->statements, LO_FLAW_MISSED);
}

/* BOUNDS are all that hold on entry to STEP. */
/* NOLINTNEXTLINE(misc-no-recursion): no deeper than MAX_ROUTE_DEPTH */
static void follow(lo_validator *v, const lo_route *outer, const lo_step *step, lo_domain bounds) {
  lo_arena *arena = v->nest->arena;
  lo_route *route = LO_NEW(arena, lo_route, 1);
  *route = (lo_route){step, outer, outer->depth + 1, bounds, outer->counted, outer->blocked};
  lo_require(v, route->depth <= MAX_ROUTE_DEPTH && v->route_count < MAX_ROUTES, LO_FLAW_UNDECIDED);
  lo_require(v, has_proper_arity(step) && enter(v, route), LO_FLAW_MALFORMED);
  if (v->flaw)
    return;
  if (step->kind == LO_STEP_KERNEL) {
    lo_require(v, step->statements && sets_each_counter(v, route), LO_FLAW_MALFORMED);
    if (!v->flaw)
      check_copies(v, step);
    *LO_APPEND(arena, v->routes, v->route_count) = route;
    return;
  }
  lo_statement_set statements = 0;
  for (int c = 0; c < step->child_count; c++) {
    statements |= step->children[c]->statements;
    if (step->kind != LO_STEP_IF)
      follow(v, route, step->children[c], route->bounds);
    else if (c == 0)
      follow(v, route, step->children[c], joined(v, bounds, step->bounds));
    else
      for (int failing = 0; failing < step->bounds.count; failing++) {
        lo_domain way = joined(v, bounds, (lo_domain){step->bounds.bounds, failing + 1});
        way.bounds[way.count - 1] = lo_poly_scale(arena, way.bounds[way.count - 1], -1, -1);
        follow(v, route, step->children[c], way);
      }
  }
  lo_require(v, statements == step->statements, LO_FLAW_MALFORMED);
}

void lo_find_routes(lo_validator *v) {
  follow(v, LO_NEW(v->nest->arena, lo_route, 1), v->schedule->root, (lo_domain){0});
}

static bool leads_through(const lo_route *route, int statement, const lo_step *step) {
  if (!(route->step->statements >> statement & 1))
    return false;
  while (route && route->step != step)
    route = route->outer;
  return route != NULL;
}

bool lo_never_between(lo_validator *v, int a, const lo_step *from, int b, const lo_step *to) {
  bool never = true;
  for (int i = 0; never && i < v->route_count; i++) {
    if (!leads_through(v->routes[i], a, from))
      continue;
    for (int j = 0; never && j < v->route_count; j++)
      if (leads_through(v->routes[j], b, to)) {
        lo_extent saved = lo_save(v);
        lo_suppose_all(v->supposed, LO_FIRST, v->routes[i]->bounds);
        lo_suppose_all(v->supposed, LO_SECOND, v->routes[j]->bounds);
        never = lo_impossible(v);
        lo_restore(v, saved);
      }
  }
  return never;
}
