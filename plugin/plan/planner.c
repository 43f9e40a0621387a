/* The planner's tables, and the pieces that plans are made of. */
#include "planner.h"
#include "graph.h"

/* A loop of unknown length is priced as this long.  The run-time test sends short ones elsewhere.
 */
#define USUAL_TRIPS 256.0
/* ... but one over the taps of a filter as this long, or in a deeper nest, as of an image, this. */
#define USUAL_TAPS 48.0
#define USUAL_IMAGE_TAPS 12.0
/* Estimates closer than this are a tie, which the simpler plan wins. */
#define CLEARLY 0.95

static int counts_per_iteration(const lo_nest *nest, int loop) {
  return nest->loops[loop].rolled ? nest->loops[loop].rolled : 1;
}

int64_t lo_most_trips(const lo_nest *nest, int loop) {
  int64_t most = nest->loops[loop].most_trips;
  most = most ? most : nest->region->loops[loop].max_trips;
  if (nest->loops[loop].joined ||
      __builtin_mul_overflow(most, counts_per_iteration(nest, loop), &most))
    return 0;
  return most;
}

/* Whether BOUND is on the sum or difference of the counters of LOOP and of a loop around it. */
static bool is_border(const lo_nest *nest, const lo_poly *bound, int loop) {
  lo_loop_set loops = lo_poly_loops(bound);
  return __builtin_popcount(loops) == 2 && (loops & LO_LOOP_BIT(loop)) &&
         !(loops & ~nest->loops[loop].around);
}

/* A loop that sums over the neighbours of an element, and minds the borders of the array. */
static bool walks_taps(const lo_nest *nest, int loop) {
  LO_EACH (s, lo_statements_in(nest, loop)) {
    const lo_statement *statement = &nest->statements[s];
    if (lo_access_loops(nest, lo_statement_store(statement)->access) & LO_LOOP_BIT(loop))
      continue;
    for (const lo_node *load = statement->nodes; load < lo_statement_store(statement); load++) {
      if (load->op != LO_OP_LOAD || !load->access->offset)
        continue;
      for (int i = 0; i < load->domain.count; i++) {
        lo_loop_set both = lo_poly_loops(load->domain.bounds[i]);
        if (is_border(nest, load->domain.bounds[i], loop) &&
            !(both & ~lo_access_loops(nest, load->access)))
          return true;
      }
    }
  }
  return false;
}

static double estimate_trips(const lo_nest *nest, const double *trips, int loop) {
  const lo_poly *span = lo_poly_sub(nest->arena, nest->loops[loop].upper, nest->loops[loop].lower);
  double estimate = lo_poly_is_constant(span) ? (double)lo_poly_at(span, 0) + 1
                                              : USUAL_TRIPS * counts_per_iteration(nest, loop);
  if (span && lo_poly_loops(span) &&
      !lo_poly_mentions(span, LO_FIRST_PARAMETER, LO_FIRST_SCRATCH)) {
    estimate = (double)lo_poly_at(span, 0) + 1;
    LO_EACH (outer, lo_poly_loops(span))
      estimate += (double)lo_poly_at(span, LO_COUNTER(outer)) * trips[outer] / 2;
  }
  if (span && !lo_poly_loops(span) && !lo_poly_is_constant(span) && walks_taps(nest, loop))
    estimate = nest->loops[loop].depth > 1 ? USUAL_IMAGE_TAPS : USUAL_TAPS;
  double most = (double)lo_most_trips(nest, loop);
  estimate = most > 0 && most < estimate ? most : estimate;
  return estimate > 1 ? estimate : 1;
}

void lo_start_planner(lo_planner *p, const lo_nest *nest, lo_policy policy) {
  *p = (lo_planner){.arena = nest->arena,
                    .nest = nest,
                    .policy = policy,
                    .graph = lo_dependences_for_planning(
                        nest, (lo_graph_scope){.statements = lo_statements_in(nest, -1)}),
                    .users = LO_NEW(nest->arena, lo_statement_set, nest->array_count)};
  for (int loop = 0; loop < nest->loop_count; loop++)
    p->trips[loop] = estimate_trips(nest, p->trips, loop);
  for (int s = 0; s < nest->statement_count; s++)
    for (int n = 0; n < nest->statements[s].node_count; n++) {
      const lo_node *node = &nest->statements[s].nodes[n];
      if (node->op == LO_OP_LOAD || node->op == LO_OP_STORE)
        p->users[node->access->array] |= LO_STATEMENT_BIT(s);
    }
}

static bool is_active(const lo_dependence *d, lo_scope scope) {
  return (scope.statements >> d->from & 1) && (scope.statements >> d->to & 1) &&
         !(scope.done & ~d->equal);
}

lo_graph lo_active(const lo_planner *p, lo_graph graph, lo_scope scope) {
  int count = 0;
  for (int i = 0; i < graph.count; i++)
    count += is_active(&graph.items[i], scope);
  if (count == graph.count)
    return graph;
  lo_graph active = {LO_NEW(p->arena, lo_dependence, count), 0};
  for (int i = 0; i < graph.count; i++)
    if (is_active(&graph.items[i], scope))
      active.items[active.count++] = graph.items[i];
  return active;
}

lo_loop_set lo_remaining(const lo_planner *p, lo_scope scope, int statement) {
  return lo_nest_around(p->nest, p->nest->statements[statement].loop) & ~scope.done;
}

lo_loop_set lo_unbuffered(const lo_planner *p, lo_scope scope, int array) {
  return p->nest->arrays[array].private_in & ~scope.done & ~scope.stripped;
}

/* Whether the statement's domain fixes LOOP's count once the loops DONE are fixed. */
static bool is_fixed(const lo_planner *p, const lo_statement *statement, int loop,
                     lo_loop_set done) {
  lo_domain domain = statement->domain;
  for (int i = 0; i < domain.count; i++) {
    if ((lo_poly_loops(domain.bounds[i]) & ~done) != LO_LOOP_BIT(loop))
      continue;
    for (int j = 0; j < i; j++) {
      if (lo_poly_at(domain.bounds[i], 0) + lo_poly_at(domain.bounds[j], 0) != 0)
        continue;
      const lo_poly *width = lo_poly_add(p->arena, domain.bounds[i], domain.bounds[j]);
      if (width && !width->count)
        return true;
    }
  }
  return false;
}

double lo_trips(const lo_planner *p, lo_scope scope, int loop) {
  LO_EACH (s, scope.statements)
    if (!is_fixed(p, &p->nest->statements[s], loop, scope.done))
      return p->trips[loop];
  return 1;
}

bool lo_has_constant_trips(const lo_planner *p, int loop) {
  int64_t gap = 0;
  return lo_poly_gap(p->nest->loops[loop].upper, p->nest->loops[loop].lower, &gap);
}

unsigned lo_interchange_for(const lo_planner *p, lo_scope scope, int loop) {
  lo_loop_set outside = p->nest->loops[loop].around & ~LO_LOOP_BIT(loop);
  return outside & ~scope.done ? LO_TRANSFORM_BIT(INTERCHANGE) : 0;
}

lo_plan *lo_wrap(const lo_planner *p, lo_plan_kind kind, int loop, const lo_plan *child) {
  if (!child)
    return NULL;
  lo_plan *plan = LO_NEW(p->arena, lo_plan, 1);
  *plan = (lo_plan){.kind = kind,
                    .statements = child->statements,
                    .loop = loop,
                    .children = LO_NEW(p->arena, const lo_plan *, 1),
                    .child_count = 1,
                    .cost = child->cost,
                    .applied = child->applied};
  plan->children[0] = child;
  return plan;
}

const lo_plan *lo_in_blocks(const lo_planner *p, int loop, int64_t size, const lo_plan *child) {
  lo_plan *plan = lo_wrap(p, LO_PLAN_BLOCKS, loop, child);
  if (plan)
    plan->size = size;
  return plan;
}

const lo_plan *lo_on_side(const lo_planner *p, lo_plan_kind side, const lo_plan *shape,
                          const lo_plan *child) {
  lo_plan *plan = lo_wrap(p, side, shape->loop, child);
  if (plan) {
    plan->size = shape->size;
    plan->cut = shape->cut;
    plan->cut_loop = shape->cut_loop;
  }
  return plan;
}

const lo_plan *lo_sequence(const lo_planner *p, const lo_plan **children, int count,
                           unsigned applied) {
  lo_plan *plan = LO_NEW(p->arena, lo_plan, 1);
  *plan = (lo_plan){.kind = LO_PLAN_SEQUENCE,
                    .loop = -1,
                    .children = LO_NEW(p->arena, const lo_plan *, count),
                    .child_count = count,
                    .applied = applied};
  for (int i = 0; i < count; i++) {
    if (!children[i])
      return NULL;
    plan->children[i] = children[i];
    plan->statements |= children[i]->statements;
    plan->cost += children[i]->cost;
    plan->applied |= children[i]->applied;
  }
  return count == 1 ? children[0] : plan;
}

const lo_plan *lo_better(const lo_planner *p, const lo_plan *holder, const lo_plan *challenger) {
  if (!challenger || (challenger->applied & ~p->policy.transforms))
    return holder;
  double margin = p->policy.ignore_cost ? 2 - CLEARLY : CLEARLY;
  return !holder || challenger->cost < holder->cost * margin ? challenger : holder;
}

lo_plan_list lo_plan_nodes(lo_arena *arena, const lo_plan *plan) {
  lo_plan_list list = {0};
  *LO_APPEND(arena, list.items, list.count) = plan;
  for (int i = 0; i < list.count; i++)
    for (int c = 0; c < list.items[i]->child_count; c++) {
      const lo_plan *child = list.items[i]->children[c];
      *LO_APPEND(arena, list.items, list.count) = child;
    }
  return list;
}

bool lo_place_is_always_used(const lo_statement *statements, int count, const lo_node *node) {
  lo_paths covered = {0};
  enum { WORDS = sizeof covered.words / sizeof *covered.words };
  for (int s = 0; s < count; s++)
    for (int n = 0; n < statements[s].node_count; n++) {
      const lo_node *other = &statements[s].nodes[n];
      if ((other->op != LO_OP_STORE && other->op != node->op) ||
          !lo_access_same(node->access, other->access))
        continue;
      if (other->when < 0)
        return true;
      for (int w = 0; other->paths && other->loop == node->loop && w < WORDS; w++)
        covered.words[w] |= other->paths->words[w];
    }
  for (int w = 0; w < WORDS; w++)
    if (~covered.words[w])
      return false;
  return true;
}
