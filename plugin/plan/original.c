/* Price the nest as the compiler would leave it, with each innermost loop in scalars and in
   vectors.

   Which of the two holds is known only after its vectorizer has run.  Until then a loop that it is
   sure to take counts as vectorized, which spares trying; and one that it is likely to take sets
   the sizes from which the new nest runs. */
#include "cycles.h"
#include "loopopt/leap.h"

/* Of a vector loop's work, when two iterations of the loop around it share a load and a store. */
#define JAMMED_SHARE 0.7
/* Of a scalar loop's work, when a wide core has the gaps of a recurrence to do it in. */
#define HIDDEN_SHARE 0.75

enum { MOST_UNROLLED_STEPS = 16 };

static bool is_in_memory(const lo_node *node) {
  return (node->op == LO_OP_LOAD || node->op == LO_OP_STORE) && node->access->reference;
}

static int count_overlap_tests(const lo_planner *p, lo_statement_set statements) {
  int checks = 0;
  for (int a = 0; a < p->nest->array_count; a++)
    for (int b = 0; b < a; b++)
      checks += lo_nest_overlap(p->nest, a, b) == LO_OVERLAP_TESTED && (p->users[a] & statements) &&
                (p->users[b] & statements);
  return checks;
}

/* Whether LOOP reads a bound or a pointer again, for fear that it has changed. */
static bool reloads(const lo_planner *p, lo_statement_set statements, int loop) {
  const lo_nest *nest = p->nest;
  for (int a = 0; a < nest->array_count; a++) {
    if (nest->arrays[a].kind != LO_ARRAY_PINNED ||
        nest->region->blocks[nest->region->values[nest->arrays[a].load].block].loop != loop)
      continue;
    for (int b = 0; b < a; b++)
      if (lo_nest_overlap(nest, a, b) == LO_OVERLAP_TESTED && (p->users[b] & statements))
        return true;
  }
  return false;
}

/* The compiler cannot test a store that stays in place, nor two walks through one array at
   different speeds.  A store that is none in the source is an accumulator that the lifter moved. */
static bool defeats_its_test(const lo_nest *nest, const lo_node *store, const lo_node *other,
                             int loop) {
  if (!is_in_memory(store) || !is_in_memory(other) || store->source->op != LO_OP_STORE)
    return false;
  const lo_poly *stride = lo_access_stride(nest, store->access, loop),
                *its = lo_access_stride(nest, other->access, loop);
  if (other->access->array == store->access->array)
    return !its || (its->count && !lo_poly_equal(its, stride));
  return stride && !stride->count &&
         lo_nest_overlap(nest, store->access->array, other->access->array) == LO_OVERLAP_TESTED;
}

/* It may vectorize such a loop behind a test, which fails whenever the two walks cross. */
static bool fails_its_test(const lo_planner *p, const lo_plan *kernel) {
  for (int i = 0; i < kernel->graph.count; i++) {
    const lo_dependence *d = &kernel->graph.items[i];
    const lo_node *store = lo_end_of(p, d, false), *load = lo_end_of(p, d, true);
    if (d->kind == LO_DEPENDENCE_TRUE && store->access->array == load->access->array &&
        load->access->offset && store->access->offset &&
        !lo_poly_equal(lo_access_stride(p->nest, store->access, kernel->loop),
                       lo_access_stride(p->nest, load->access, kernel->loop)))
      return true;
  }
  return false;
}

/* The compiler may not know the steps, or think them too dear. */
static bool takes_several_steps(const lo_node *node) {
  return node->type->kind == LO_TYPE_INTEGER &&
         ((node->source && node->source->extra_steps) ||
          (node->op == LO_OP_MUL && node->type->size > (int)sizeof(int32_t)));
}

static bool is_plain(const lo_nest *nest, const lo_node *node, lo_spread spread, int loop) {
  int64_t bytes = 0;
  if (node->op == LO_OP_NONE || !spread)
    return true;
  if (spread == LO_SPREAD_LANES || node->when >= 0 || node->op == LO_OP_SELECT ||
      node->type->kind == LO_TYPE_BOOLEAN || takes_several_steps(node))
    return false;
  return !is_in_memory(node) || (lo_has_constant_stride(nest, node->access, loop, &bytes) &&
                                 (!bytes || bytes == node->type->size));
}

static void foresee(const lo_planner *p, const lo_plan *kernel, lo_original *original) {
  const lo_nest *nest = p->nest;
  const lo_target *target = &nest->region->target;
  int loop = kernel->loop, checks = count_overlap_tests(p, kernel->statements);
  lo_shape shape = lo_find_shape(p, kernel->statements, loop, kernel->graph, kernel->lanes);
  bool likely = kernel->lanes > 1 && !shape.sequential && shape.forward &&
                checks <= target->alias_checks && !nest->loops[loop].wrap_assumed &&
                !reloads(p, kernel->statements, loop) && !nest->region->leap;
  if (target->cheap_cost_model)
    likely &=
        !checks && lo_has_constant_trips(p, loop) && (int64_t)p->trips[loop] % kernel->lanes == 0;
  likely |= kernel->price.by_groups;
  bool plain = !shape.stalls && !kernel->price.by_groups;
  lo_body body = lo_find_body(p, kernel);
  for (int s = 0; likely && s < body.count; s++)
    for (int n = 0; n < body.statements[s].node_count; n++) {
      const lo_node *node = &body.statements[s].nodes[n];
      likely &= node->op != LO_OP_CALL || !body.spreads[s][n] || node->source->has_simd_clone;
      plain &= is_plain(nest, node, body.spreads[s][n], loop);
      for (int other = 0; other < body.count; other++)
        likely &= !defeats_its_test(nest, lo_statement_store(&body.statements[other]), node, loop);
    }
  original->likely |= likely ? LO_LOOP_BIT(loop) : 0;
  original->sure |= likely && plain ? LO_LOOP_BIT(loop) : 0;
}

static bool invites_jamming(const lo_planner *p, const lo_plan *kernel) {
  int parent = p->nest->loops[kernel->loop].parent;
  if (!p->nest->region->target.jams || parent < 0 ||
      lo_statements_in(p->nest, parent) != kernel->statements)
    return false;
  LO_EACH (s, kernel->statements)
    if (lo_access_loops(p->nest, lo_statement_store(&p->nest->statements[s])->access) &
        LO_LOOP_BIT(parent))
      return false;
  return true;
}

/* The compiler cannot keep a value in a register across a store that might change it. */
static bool forwards_stores(const lo_planner *p, const lo_plan *kernel) {
  LO_EACH (s, kernel->statements)
    LO_EACH (t, kernel->statements)
      if (lo_nest_overlap(p->nest, lo_statement_store(&p->nest->statements[s])->access->array,
                          lo_statement_store(&p->nest->statements[t])->access->array) ==
          LO_OVERLAP_TESTED)
        return false;
  return true;
}

/* P, with the vectors that the original may use. */
static const lo_planner *undispatched(const lo_planner *p) {
  if (!p->nest->region->target.dispatched)
    return p;
  lo_region *region = LO_NEW(p->arena, lo_region, 1);
  lo_nest *nest = LO_NEW(p->arena, lo_nest, 1);
  lo_planner *own = LO_NEW(p->arena, lo_planner, 1);
  *region = *p->nest->region;
  *nest = *p->nest;
  *own = *p;
  region->target.isa = region->target.original_isa;
  region->target.vector_bytes = region->target.mixed_vector_bytes =
      region->target.original_vector_bytes;
  nest->region = region;
  own->nest = nest;
  return own;
}

lo_original lo_price_original(const lo_planner *p) {
  p = undispatched(p);
  const lo_nest *nest = p->nest;
  lo_original original = {.nest = nest};
  for (int loop = 0; loop < nest->loop_count; loop++) {
    lo_statement_set own = 0, inside = lo_statements_in(nest, loop);
    LO_EACH (s, inside)
      own |= nest->statements[s].loop == loop ? LO_STATEMENT_BIT(s) : 0;
    if (!own)
      continue;
    bool innermost = own == inside;
    lo_scope scope = {.statements = own,
                      .done = nest->loops[loop].around & ~(innermost ? LO_LOOP_BIT(loop) : 0)};
    lo_plan bare = {
        .statements = own, .loop = innermost ? loop : -1, .graph = lo_active(p, p->graph, scope)};
    const lo_plan *kernel = lo_make_kernel(p, scope, bare, LO_PRICE_AS_IS);
    lo_price *price = &original.prices[loop];
    *price = kernel->price;
    if (!innermost)
      continue;
    original.innermost |= LO_LOOP_BIT(loop);
    foresee(p, kernel, &original);
    if (!nest->region->target.cheap_cost_model && lo_has_constant_trips(p, loop) &&
        p->trips[loop] <= MOST_UNROLLED_STEPS * kernel->lanes)
      original.unrolled |= LO_LOOP_BIT(loop);
    if (!forwards_stores(p, kernel))
      price->latency = lo_find_shape(p, own, loop, kernel->graph, kernel->lanes).latency;
    if (price->latency > 0)
      price->work *= HIDDEN_SHARE;
    if (fails_its_test(p, kernel))
      price->lanes = 1;
    if (invites_jamming(p, kernel))
      price->vector_work *= JAMMED_SHARE;
  }
  if (nest->region->leap)
    original.prices[0].work += nest->region->leap->saved_cycles;
  return original;
}
