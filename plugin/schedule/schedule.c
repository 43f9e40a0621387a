/* Turn a plan into loops, from the outside in.  Each point knows what the loops around it ensure,
   so a bound is tested once at most, and a part that cannot run is left out. */
#include "scanner.h"

static lo_scan on_side_of_cut(const lo_scanner *s, lo_scan at, const lo_plan *plan) {
  const lo_poly *bound = lo_worst_in_block(s, plan->cut, plan->loop, plan->size);
  bound = plan->kind == LO_PLAN_CORE ? bound : lo_opposite(s, bound);
  lo_scan cut = at;
  cut.statements &= lo_statements_in(s->nest, plan->cut_loop);
  cut = lo_restricted(s, cut, (lo_domain){&bound, 1});
  lo_domain *domains = LO_NEW(s->arena, lo_domain, s->nest->statement_count);
  LO_EACH (statement, at.statements)
    domains[statement] = (cut.statements >> statement & 1 ? cut : at).domains[statement];
  at.domains = domains;
  return at;
}

/* NOLINTNEXTLINE(misc-no-recursion): as deep as the plan, a few times the depth of the nest */
static lo_step *scan(lo_scanner *s, lo_scan at, const lo_plan *plan) {
  at.statements &= plan->statements;
  if (!at.statements || s->failed)
    return NULL;
  lo_head head = {0};
  switch (plan->kind) {
  case LO_PLAN_KERNEL:
    return plan->block ? lo_scan_block(s, at, plan) : lo_scan_kernel(s, at, plan);
  case LO_PLAN_LOOP:
    head = lo_scan_counts(s, &at, plan->loop);
    break;
  case LO_PLAN_BLOCKS:
    head = lo_scan_blocks(s, &at, plan->loop, plan->size);
    break;
  case LO_PLAN_SEQUENCE:
    head.guards = lo_take_guards(s, &at);
    break;
  case LO_PLAN_PIECE:
    at = lo_restricted(s, at, plan->within);
    break;
  case LO_PLAN_CORE:
  case LO_PLAN_FRINGE:
    at = on_side_of_cut(s, at, plan);
    break;
  }
  lo_step *body = NULL;
  for (int c = 0; c < plan->child_count; c++)
    body = lo_then(s, body, scan(s, at, plan->children[c]));
  return lo_wrap_in(s, head, body);
}

lo_schedule lo_schedule_plan(const lo_choice *choice, lo_domain facts) {
  const lo_nest *nest = choice->nest;
  lo_scanner s = {.arena = nest->arena, .nest = nest, .facts = facts};
  lo_domain *domains = LO_NEW(nest->arena, lo_domain, nest->statement_count);
  for (int i = 0; i < nest->statement_count; i++)
    domains[i] = nest->statements[i].domain;
  lo_step *root =
      scan(&s, (lo_scan){.statements = choice->plan->statements, .domains = domains}, choice->plan);
  root = root ? root : lo_new_step(&s, (lo_step){.kind = LO_STEP_SEQUENCE});
  s.schedule.root = s.failed ? NULL : root;
  return s.schedule;
}
