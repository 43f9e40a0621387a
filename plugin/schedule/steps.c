/* Make loops and tests.  A loop runs over the bounds that hold for all its statements, once the
   counters inside it are projected out.  What that leaves of a statement's domain is tested further
   in, as soon as its counters have values and all the statements there need it. */
#include "scanner.h"

enum { MAX_STEPS = 1000 };

lo_step *lo_new_step(lo_scanner *s, lo_step step) {
  s->failed |= ++s->step_count > MAX_STEPS;
  for (int c = 0; c < step.child_count; c++)
    step.statements |= step.children[c]->statements;
  return lo_copy(s->arena, &step, 1, sizeof step);
}

static lo_step *parent_of(lo_scanner *s, lo_step step, lo_step *first, lo_step *second) {
  *LO_APPEND(s->arena, step.children, step.child_count) = first;
  if (second)
    *LO_APPEND(s->arena, step.children, step.child_count) = second;
  return lo_new_step(s, step);
}

lo_step *lo_then(lo_scanner *s, lo_step *first, lo_step *second) {
  if (!first || !second)
    return first ? first : second;
  if (first->kind != LO_STEP_SEQUENCE)
    return parent_of(s, (lo_step){.kind = LO_STEP_SEQUENCE}, first, second);
  *LO_APPEND(s->arena, first->children, first->child_count) = second;
  first->statements |= second->statements;
  return first;
}

lo_step *lo_branch(lo_scanner *s, lo_domain conditions, lo_step *yes, lo_step *no) {
  if (!conditions.count || (!yes && !no))
    return yes;
  yes = yes ? yes : lo_new_step(s, (lo_step){.kind = LO_STEP_SEQUENCE});
  return parent_of(s, (lo_step){.kind = LO_STEP_IF, .bounds = conditions}, yes, no);
}

lo_step *lo_wrap_in(lo_scanner *s, lo_head head, lo_step *body) {
  lo_step loop = {.kind = LO_STEP_LOOP, .symbol = head.symbol, .bounds = head.bounds};
  return lo_branch(s, head.guards, body && head.symbol ? parent_of(s, loop, body, NULL) : body,
                   NULL);
}

/* Statements of one block share their list of bounds, and so the work on it. */
static int first_alike(const lo_scan *at, int statement) {
  LO_EACH (other, at->statements)
    if (at->domains[other].bounds == at->domains[statement].bounds &&
        at->domains[other].count == at->domains[statement].count)
      return other;
  return statement;
}

static lo_statement_set distinct_statements(const lo_scan *at) {
  lo_statement_set distinct = 0;
  LO_EACH (statement, at->statements)
    distinct |= LO_STATEMENT_BIT(first_alike(at, statement));
  return distinct;
}

lo_scan lo_restricted(const lo_scanner *s, lo_scan at, lo_domain bounds) {
  lo_domain *domains = LO_NEW(s->arena, lo_domain, s->nest->statement_count);
  LO_EACH (statement, at.statements) {
    int first = first_alike(&at, statement);
    domains[statement] = first < statement ? domains[first] : at.domains[statement];
    for (int i = 0; first == statement && i < bounds.count; i++)
      domains[statement] = lo_bounded(s, domains[statement], bounds.bounds[i]);
  }
  at.domains = domains;
  return at;
}

static bool holds_for_all(const lo_scanner *s, const lo_scan *at, lo_statement_set statements,
                          const lo_poly *bound) {
  LO_EACH (statement, statements)
    if (!lo_implied(s, at->known, at->domains[statement], bound))
      return false;
  return true;
}

lo_domain lo_take_guards(const lo_scanner *s, lo_scan *at) {
  const lo_poly *never = lo_poly_constant(s->arena, -1);
  lo_statement_set alive = 0;
  LO_EACH (statement, at->statements) {
    int first = first_alike(at, statement);
    if (first < statement ? alive >> first & 1
                          : !lo_implied(s, at->known, at->domains[statement], never))
      alive |= LO_STATEMENT_BIT(statement);
  }
  at->statements = alive;

  lo_domain guards = {0};
  lo_statement_set distinct = distinct_statements(at);
  LO_EACH (statement, distinct)
    for (int i = 0; i < at->domains[statement].count; i++) {
      const lo_poly *bound = at->domains[statement].bounds[i];
      if (!(lo_poly_loops(bound) & ~at->counted) && !lo_implied(s, at->known, guards, bound) &&
          holds_for_all(s, at, distinct, bound))
        guards = lo_bounded(s, guards, bound);
    }
  guards = lo_essential(s, at->known, guards);
  at->known = lo_domain_meet(s->arena, at->known, guards);
  return guards;
}

/* If two of HEAD's bounds leave its symbol one value, the others become tests of that value. */
static bool pin(const lo_scanner *s, lo_domain known, lo_head *head) {
  lo_domain all = head->bounds;
  for (int l = 0; l < all.count; l++) {
    const lo_poly *lower = all.bounds[l];
    if (lo_poly_at(lower, head->symbol) != 1)
      continue;
    const lo_poly *upper = lo_poly_scale(s->arena, lower, -1, 0);
    if (!lo_implied(s, known, all, upper))
      continue;
    const lo_poly *value = lo_poly_add(s->arena, lo_poly_symbol(s->arena, head->symbol), upper);
    for (int i = 0; i < all.count; i++) {
      const lo_poly *test = lo_poly_substitute(s->arena, all.bounds[i], head->symbol, value);
      if (!lo_implied(s, known, head->guards, test))
        head->guards = lo_bounded(s, head->guards, test);
    }
    head->bounds = lo_bounded(s, lo_bounded(s, (lo_domain){0}, lower), upper);
    return true;
  }
  return false;
}

/* AT counts SYMBOL already, but knows nothing of it yet. */
static lo_head find_bounds(lo_scanner *s, lo_scan *at, int symbol, lo_domain guards) {
  lo_head head = {.symbol = symbol, .guards = guards};
  lo_statement_set distinct = distinct_statements(at);
  LO_EACH (statement, distinct) {
    lo_loop_set inner = lo_nest_around(s->nest, s->nest->statements[statement].loop) & ~at->counted;
    lo_domain shadow = lo_project(s, at->domains[statement], inner);
    for (int i = 0; i < shadow.count; i++)
      if (lo_poly_at(shadow.bounds[i], symbol) &&
          holds_for_all(s, at, distinct & ~LO_STATEMENT_BIT(statement), shadow.bounds[i]))
        head.bounds = lo_bounded(s, head.bounds, shadow.bounds[i]);
  }
  if (!pin(s, at->known, &head))
    head.bounds = lo_essential(s, at->known, head.bounds);
  bool has_side[2] = {false, false};
  for (int i = 0; i < head.bounds.count; i++)
    has_side[lo_poly_at(head.bounds.bounds[i], symbol) > 0] = true;
  /* Bounds that contradict what is known make each other needless. */
  if (lo_implied(s, at->known, head.bounds, lo_poly_constant(s->arena, -1)))
    at->statements = 0;
  s->failed |= at->statements && !(has_side[0] && has_side[1]);
  at->known =
      lo_domain_meet(s->arena, lo_domain_meet(s->arena, at->known, head.guards), head.bounds);
  return head;
}

lo_head lo_scan_counts(lo_scanner *s, lo_scan *at, int loop) {
  lo_domain guards = lo_take_guards(s, at);
  at->counted |= LO_LOOP_BIT(loop);
  return find_bounds(s, at, LO_COUNTER(loop), guards);
}

lo_head lo_scan_blocks(lo_scanner *s, lo_scan *at, int loop, int64_t size) {
  lo_head head = {.guards = lo_take_guards(s, at)};
  int b = lo_find_blocking(&s->schedule, loop, size);
  if (b < 0 && s->schedule.blocking_count < LO_MAX_BLOCKINGS) {
    b = s->schedule.blocking_count++;
    s->schedule.blockings[b] = (lo_blocking){loop, size};
  }
  s->failed |= b < 0;
  if (b < 0 || (at->blocked >> b & 1))
    return head;
  at->blocked |= UINT32_C(1) << b;
  const lo_poly *offset = lo_poly_sub(s->arena, lo_poly_symbol(s->arena, LO_COUNTER(loop)),
                                      lo_poly_term(s->arena, LO_BLOCK_SYMBOL(b), size));
  const lo_poly *inside[] = {offset, lo_poly_scale(s->arena, offset, -1, size - 1)};
  *at = lo_restricted(s, *at, (lo_domain){inside, 2});
  return find_bounds(s, at, LO_BLOCK_SYMBOL(b), head.guards);
}
