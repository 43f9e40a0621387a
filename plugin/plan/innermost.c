/* Plan one innermost loop: put its statements in an order in which dependences point forwards,
   and split it where that pays.

       for (i) {                          for (i) b[i] = b[i+1] - e[i];
         a[i] = b[i-1] + c[i];            for (i) a[i] = b[i-1] + c[i];
         b[i] = b[i+1] - e[i];
       }                                  in one loop, the load would wait for the store */
#include "cycles.h"
#include "loopopt/work.h"
#include "wavefront.h"

#define COPY_SURCHARGE 0.01

enum { CACHED_TRIPS = 1024 };
/* The memory that a kernel takes to plan is a measure of the time, and is limited with it. */
enum { BYTE_WORK = 5 };
/* In longer strips, each loop would wait for memory while the other loops' arrays stand idle. */
enum { STRIP_VECTORS = 16, LEAST_STRIP = 128 };

/* A short distance may leave room for narrower vectors. */
static lo_shape choose_lanes(const lo_planner *p, lo_plan *kernel, const lo_body *body,
                             lo_graph graph) {
  for (int bytes = body->vector_bytes;; bytes /= 2) {
    kernel->vector_bytes = bytes;
    kernel->lanes = body->narrowest && bytes ? bytes / body->narrowest : 1;
    lo_shape shape = lo_find_shape(p, kernel->statements, kernel->loop, graph, kernel->lanes);
    if (!shape.sequential || bytes <= LO_LEAST_VECTOR_BYTES || kernel->lanes == 1)
      return shape;
  }
}

static bool may_use_vectors(const lo_planner *p, const lo_plan *kernel, const lo_shape *shape,
                            lo_needs needs) {
  unsigned allowed = p->policy.transforms;
  if (kernel->lanes == 1 || shape->sequential || !(allowed & LO_TRANSFORM_BIT(WIDEN)))
    return false;
  if (needs.masks && shape->stalls && !p->policy.ignore_cost)
    return false; /* a masked store hands nothing on to a load, which waits until it is done */
  return (shape->forward || (allowed & LO_TRANSFORM_BIT(REORDER))) &&
         (!needs.predicates || (allowed & LO_TRANSFORM_BIT(PREDICATE)));
}

static unsigned vector_transforms(const lo_plan *kernel, lo_needs needs) {
  return LO_TRANSFORM_BIT(WIDEN) | (needs.predicates ? LO_TRANSFORM_BIT(PREDICATE) : 0) |
         (kernel->selection ? LO_TRANSFORM_BIT(EXTREMUM) : 0) |
         (kernel->narrow_sums ? LO_TRANSFORM_BIT(NARROW) : 0) |
         (kernel->scans ? LO_TRANSFORM_BIT(SCAN) : 0);
}

/* Within the loop, only dependences between runs of one copy order the statements. */
static lo_graph within_a_copy(const lo_planner *p, lo_scope scope, const lo_plan *kernel) {
  lo_graph own = kernel->jam_count ? (lo_graph){0} : kernel->graph;
  for (int i = 0; kernel->jam_count && i < kernel->graph.count; i++) {
    const lo_dependence *d = &kernel->graph.items[i];
    if (d->carrier != kernel->loop || !(scope.done & ~d->equal))
      *LO_APPEND(p->arena, own.items, own.count) = *d;
  }
  return own;
}

/* Try KERNEL, whose SHAPE rules out vectors, with its running sums first. */
static lo_shape with_running_sums(const lo_planner *p, lo_plan *kernel, const lo_body *body,
                                  lo_shape shape) {
  lo_plan trial = *kernel;
  lo_graph graph = lo_find_running_sums(p, &trial);
  if (!trial.scans)
    return shape;
  lo_shape better = choose_lanes(p, &trial, body, graph);
  if (better.sequential)
    return shape;
  lo_graph others = {0};
  for (const lo_dependence *d = graph.items; d < graph.items + graph.count; d++)
    if (!(trial.scans >> d->from & 1) || lo_end_of(p, d, false)->op != LO_OP_STORE)
      *LO_APPEND(p->arena, others.items, others.count) = *d;
  if (lo_shares_a_fixed_place(p, others, kernel->loop))
    return shape;
  *kernel = trial;
  better.latency = shape.latency;
  return better;
}

static lo_statement_set find_narrow_sums(const lo_planner *p, const lo_plan *kernel) {
  lo_statement_set sums = 0;
  LO_EACH (s, p->policy.transforms & LO_TRANSFORM_BIT(NARROW) ? kernel->reductions : 0) {
    const lo_narrow_sum *sum = lo_find_narrow_sum(p->nest, &p->nest->statements[s]);
    sums |= sum && sum->size * kernel->lanes >= kernel->vector_bytes ? LO_STATEMENT_BIT(s) : 0;
  }
  return sums;
}

/* Also sets KERNEL's lanes, and says which of its statements are sums of what kind. */
static lo_shape shape_kernel(const lo_planner *p, lo_scope scope, lo_plan *kernel,
                             const lo_body *body, lo_pricing pricing) {
  lo_shape shape = choose_lanes(p, kernel, body, within_a_copy(p, scope, kernel));
  shape.sequential |= kernel->loop >= 0 && lo_shares_a_fixed_place(p, kernel->graph, kernel->loop);
  if (shape.sequential && pricing != LO_PRICE_AS_IS)
    shape = with_running_sums(p, kernel, body, shape);
  kernel->safe_lanes = shape.safe_lanes;
  kernel->stalls = shape.stalls;
  kernel->reductions = shape.sequential ? 0 : shape.reductions;
  kernel->narrow_sums = pricing == LO_PRICE_AS_IS ? 0 : find_narrow_sums(p, kernel);
  return shape;
}

/* Whether a later loop uses a row that KERNEL stores.  If the row is short and was stored in
   scalars, a vector load of it waits for them all. */
static bool feeds_later_loop(const lo_planner *p, const lo_plan *kernel) {
  LO_EACH (s, kernel->loop < 0 ? 0 : kernel->statements) {
    const lo_node *store = lo_statement_store(&p->nest->statements[s]);
    int64_t stride = 0;
    if ((p->users[store->access->array] & ~kernel->statements) >> s &&
        lo_has_constant_stride(p->nest, store->access, kernel->loop, &stride) &&
        stride == store->type->size)
      return true;
  }
  return false;
}

const lo_plan *lo_make_kernel(const lo_planner *p, lo_scope scope, lo_plan kernel,
                              lo_pricing pricing) {
  size_t used = p->arena->used;
  kernel.kind = LO_PLAN_KERNEL;
  lo_body body = lo_find_body(p, &kernel);
  lo_shape shape = shape_kernel(p, scope, &kernel, &body, pricing);
  lo_needs needs = lo_price_kernel(p, scope, &kernel, &body, &shape, pricing);
  if (shape.sequential && pricing != LO_PRICE_AS_IS &&
      lo_plan_selection(p, scope, &kernel, &body, &needs))
    shape = (lo_shape){.forward = true};
  lo_spend_work((int64_t)(p->arena->used - used) * BYTE_WORK);

  double trips = kernel.loop < 0 ? 1 : lo_trips(p, scope, kernel.loop);
  bool exact = kernel.loop < 0 || lo_has_constant_trips(p, kernel.loop);
  double scalar = lo_loop_cycles(&kernel.price, false, trips, exact, false);
  double vector = lo_loop_cycles(&kernel.price, true, trips, exact, false);
  if (exact && trips <= kernel.lanes && pricing != LO_PRICE_AS_IS && feeds_later_loop(p, &kernel))
    scalar += LO_STALL_CYCLES;
  kernel.once = trips <= 1;
  kernel.vector = may_use_vectors(p, &kernel, &shape, needs) &&
                  trips >= kernel.lanes >> (kernel.price.stages - 1) &&
                  (vector < scalar || p->policy.ignore_cost);
  kernel.masked = kernel.vector && needs.masks;
  if (!kernel.vector)
    kernel.reductions = kernel.narrow_sums = kernel.scans = 0;
  kernel.cost = kernel.vector && vector < scalar ? vector : scalar;
  kernel.applied |= kernel.vector ? vector_transforms(&kernel, needs) : 0;
  int copies = 1;
  /* Copies cost compile time and space, and leave more iterations over. */
  for (int j = 0; j < kernel.jam_count; j++)
    copies *= kernel.jams[j].factor;
  kernel.cost *= 1 + COPY_SURCHARGE * copies;

  int *order = LO_NEW(p->arena, int, __builtin_popcountll(kernel.statements));
  bool reordered = kernel.vector && !shape.forward;
  for (int i = 0; i < (reordered ? shape.component_count : 1); i++)
    LO_EACH (s, reordered ? shape.components[i] : kernel.statements)
      order[kernel.statement_count++] = s;
  kernel.order = order;
  kernel.applied |= reordered ? LO_TRANSFORM_BIT(REORDER) : 0;
  lo_plan_wavefront(p, &kernel);
  return lo_copy(p->arena, &kernel, 1, sizeof kernel);
}

const lo_plan *lo_one_loop(const lo_range *r, lo_statement_set statements) {
  lo_scope scope = lo_narrowed(r->scope, statements);
  lo_plan kernel = {.statements = statements,
                    .loop = r->loop,
                    .within = r->within,
                    .graph = lo_active(r->p, r->graph, scope)};
  return lo_make_kernel(r->p, scope, kernel, LO_PRICE_PLANNED);
}

/* Whether a variable that has no buffer yet would cross from LEFT to the other statements. */
static bool needs_buffer(const lo_range *r, lo_statement_set left) {
  for (int a = 0; a < r->p->nest->array_count; a++) {
    lo_statement_set users = r->p->users[a] & r->scope.statements;
    if ((users & left) && (users & ~left) && lo_unbuffered(r->p, r->scope, a))
      return true;
  }
  return false;
}

/* Whether A and B store in different arms of one branch. */
static bool are_alternatives(const lo_nest *nest, lo_statement_set a, lo_statement_set b) {
  LO_EACH (s, a)
    LO_EACH (t, b)
      if (lo_nodes_exclusive(lo_statement_store(&nest->statements[s]),
                             lo_statement_store(&nest->statements[t])))
        return true;
  return false;
}

/* The cheapest way to cut the components, in topological order, into consecutive loops. */
static const lo_plan *several_loops(const lo_range *r) {
  lo_planner *p = r->p;
  lo_statement_set successors[LO_MAX_STATEMENTS] = {0}, parts[LO_MAX_STATEMENTS];
  for (int i = 0; i < r->graph.count; i++)
    successors[r->graph.items[i].from] |= LO_STATEMENT_BIT(r->graph.items[i].to);
  int count = lo_order_components(p, successors, r->scope.statements, r->loop, parts);
  bool may_buffer = !r->within.count && (p->policy.transforms & LO_TRANSFORM_BIT(EXPAND));

  /* last[i] is the last loop of the best plan for the first i parts, and before[i] its start. */
  const lo_plan *last[LO_MAX_STATEMENTS + 1] = {0};
  double costs[LO_MAX_STATEMENTS + 1] = {0};
  int before[LO_MAX_STATEMENTS + 1] = {0};
  lo_statement_set prefix[LO_MAX_STATEMENTS + 1] = {0};
  for (int end = 1; end <= count; end++) {
    prefix[end] = prefix[end - 1] | parts[end - 1];
    if (end < count && !may_buffer && needs_buffer(r, prefix[end]))
      continue;
    for (int start = 0; start < end; start++) {
      /* Of a long loop, try only to go on with the latest part or to begin a new one. */
      if ((start && !last[start]) || (start && start < end - 4 && start != before[end - 1]))
        continue;
      const lo_plan *loop = lo_one_loop(r, prefix[end] & ~prefix[start]);
      if (!last[end] ||
          costs[start] + loop->cost < costs[end] * (p->policy.ignore_cost ? 1.5 : 0.97)) {
        last[end] = loop;
        before[end] = start;
        costs[end] = costs[start] + loop->cost;
      }
    }
  }
  const lo_plan *children[LO_MAX_STATEMENTS];
  int child_count = 0;
  lo_statement_set masked = 0;
  bool buffered = false, reordered = false, doubled = false;
  for (int end = count; end; end = before[end]) {
    children[LO_MAX_STATEMENTS - ++child_count] = last[end];
    buffered |= needs_buffer(r, prefix[end]);
    doubled |= last[end]->masked && are_alternatives(p->nest, masked, last[end]->statements);
    masked |= last[end]->masked ? last[end]->statements : 0;
    reordered |= prefix[before[end]] > (last[end]->statements & -last[end]->statements);
  }
  /* One slow masked store keeps up with a well predicted branch; a loop for each arm does not. */

  if (child_count == 1 || (doubled && lo_has_slow_masks(p->nest->region) && !p->policy.ignore_cost))
    return NULL;
  const lo_plan *plan =
      lo_sequence(p, children + LO_MAX_STATEMENTS - child_count, child_count,
                  LO_TRANSFORM_BIT(DISTRIBUTE) | (buffered ? LO_TRANSFORM_BIT(EXPAND) : 0) |
                      (reordered ? LO_TRANSFORM_BIT(REORDER) : 0));
  bool is_short = lo_has_constant_trips(p, r->loop) && p->trips[r->loop] <= CACHED_TRIPS;
  if ((r->scope.stripped & LO_LOOP_BIT(r->loop)) || (is_short && !buffered))
    return plan;
  int strip = STRIP_VECTORS * lo_vector_lanes(p->nest, r->scope.statements);
  strip = strip < LEAST_STRIP ? LEAST_STRIP : strip;
  return lo_in_blocks(p, r->loop, buffered ? LO_LONG_STRIP : strip, plan);
}

const lo_plan *lo_plan_range(const lo_range *r) {
  const lo_plan *whole = lo_one_loop(r, r->scope.statements);
  bool alone = r->loop < 0 || !(r->scope.statements & (r->scope.statements - 1));
  return alone ? whole : lo_better(r->p, whole, several_loops(r));
}
