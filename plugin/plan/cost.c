/* Price an innermost loop, in scalars and in vectors.

   An iteration is limited by its arithmetic, its loads and stores, its traffic with the caches or
   its slowest recurrence, and these overlap.  A planned loop is priced as the emitter will write
   it. A loop that is left to the compiler gets the benefit of every doubt. */
#include <math.h>
#include <stdlib.h>

#include "loopopt/iteration.h"
#include "loopopt/work.h"
#include "tally.h"

/* Lanes that iterate wait for the slowest, and their arithmetic is conditional. */
#define DIVERGENCE_SHARE 2.2
/* The operands of conditional arithmetic are zeroed first. */
#define PREDICATED_SHARE 1.5
/* Of an instruction on small integers, where the compiler has one for sums of their products. */
#define NARROW_SUM_SHARE (1.0 / 3)

/* Testing a vector's lanes for a rare call; and a short call that the source makes every time. */
#define RARE_CALL_CYCLES 1.5
#define SHORT_CALL_CYCLES 6.0

/* Of the steps of a vector loop, those in which some lane passes the guard of a statement. */
#define GUARDED_SHARE 0.7
/* Whether any lane is true, and whether all are: once for all the copies of an unrolled loop. */
#define MASK_TEST_CYCLES 3.5
/* Entering and leaving the loop over the true lanes, which a short run of the kernel does not hide.
 */
#define VISIT_CYCLES 12.0
/* Of the lanes of a conditional access that has no mask, those that go one by one. */
#define MIXED_SHARE 0.2

/* A fused multiply-add takes four or five cycles, and on most processors an addition no less. */
#define VECTOR_SUM_LATENCY 4.5

#define TINY_LOOP_CYCLES 2.5
/* A longer step has too many values for the registers, and little to gain from sharing more. */
#define LONGEST_SHARED_STEP 16.0

enum { SPARE_REGISTERS = 3, MOST_ACCUMULATORS = 8, MOST_UNROLL = 4 };
enum { MOST_GUARDED_LANES = 16, MOST_VISITED_LANES = 64 };
enum { SCALAR, VECTOR };

static bool is_access(const lo_node *node) {
  return node->op == LO_OP_LOAD || node->op == LO_OP_STORE;
}

/* Whether an equal operation has been counted; a load of what was just stored is free as well. */
static bool repeats(lo_tally *t, const lo_node *node) {
  for (int i = 0; i < t->seen_count; i++) {
    const lo_node *old = t->seen[i];
    if (is_access(node) ? is_access(old) && lo_access_same(node->access, old->access) &&
                              (node->op == LO_OP_LOAD || old->op == LO_OP_STORE)
                        : node->origin >= 0 && old->origin == node->origin && old->op == node->op)
      return true;
  }
  *LO_APPEND(t->p->arena, t->seen, t->seen_count) = node;
  return false;
}

static bool is_written(const lo_tally *t, const lo_access *access) {
  for (int s = 0; s < t->body->count; s++)
    if (lo_access_same(lo_statement_store(&t->body->statements[s])->access, access))
      return true;
  return false;
}

/* How many vectors hold a value of SIZE bytes for each lane.  The compiler narrows what it can. */
static double vectors_of(const lo_tally *t, int size) {
  size = t->as_is && size > t->widest_access ? t->widest_access : size;
  return t->kernel->lanes == 1 ? 1
                               : fmax((double)t->kernel->lanes * size / t->kernel->vector_bytes, 1);
}

static double lane_by_lane(const lo_tally *t, const lo_node *node, bool conditional,
                           bool has_scalars) {
  bool store = node->op == LO_OP_STORE;
  double each = store ? LO_STORE_CYCLES : LO_LOAD_CYCLES;
  each += has_scalars ? 0 : store ? t->cycles->extract : t->cycles->insert;
  return t->kernel->lanes * (each + (conditional ? t->cycles->extract + LO_BRANCH_CYCLES : 0));
}

/* A conditional access to consecutive elements, whose vectors take PLAIN cycles.  Often all of its
   lanes are true or none is.  Otherwise a guarded statement visits those that are, and is about as
   fast as the source at its best. */
static double cycles_without_masks(lo_tally *t, const lo_node *node, double plain) {
  if (node->op == LO_OP_STORE)
    t->needs.masks = t->visits = true;
  if (node->when == t->guard)
    return GUARDED_SHARE * plain;
  t->mask_tests++;
  return plain +
         MIXED_SHARE * t->kernel->lanes * (LO_LOAD_CYCLES + t->cycles->insert + LO_BRANCH_CYCLES);
}

/* For all the lanes of a load or store that moves. */
static double vector_access_cycles(lo_tally *t, const lo_node *node, lo_spread spread,
                                   bool conditional) {
  const lo_type *type = node->type;
  bool store = node->op == LO_OP_STORE;
  double vectors = vectors_of(t, type->size), plain = store ? LO_STORE_CYCLES : LO_LOAD_CYCLES;
  int64_t stride = lo_stride_in(t, node, t->kernel->loop), step = !node->access->offset ? 1
                                                                  : stride % type->size
                                                                      ? 0
                                                                      : stride / type->size;
  if (spread != LO_SPREAD_VECTOR)
    return lane_by_lane(t, node, conditional, !store && node->access->offset);
  if (step == 1 && conditional && type->maskable) {
    t->needs.masks |= store;
    return vectors * (store ? t->cycles->masked_store : t->cycles->masked_load);
  }
  if (step == 1 && conditional && !t->as_is)
    return cycles_without_masks(t, node, vectors * plain);
  if (conditional)
    return lane_by_lane(t, node, true, false);
  if (step == 1 || (step == -1 && type->shuffles))
    return vectors * (plain + (step < 0 ? t->cycles->shuffle : 0));
  int group = node->access->reference ? lo_group_size(t, node) : 1,
      width = t->kernel->vector_bytes / type->size;
  if (t->as_is && group > 1)
    return vectors *
           (plain +
            (lo_is_interleaved(type, step) ? lo_regrouping_cycles(t, node, step, group) : 0));
  if (!store && group >= width && lo_can_transpose(type, width))
    return vectors * (plain + t->cycles->shuffle * log2(width));
  if (lo_is_interleaved(type, step) && (!store || (group == step && !lo_is_punned(t, node))))
    return vectors * (plain * fmax((double)llabs(step) / group, 1) +
                      lo_regrouping_cycles(t, node, step, group));
  return lane_by_lane(t, node, false, false);
}

static void count_access(lo_tally *t, const lo_node *node, lo_spread spread, double weight,
                         bool uniform_condition) {
  const lo_access *access = node->access;
  lo_loop_set loops = lo_access_loops(t->p->nest, access);
  double copies = lo_copies_of(t, loops),
         each = node->op == LO_OP_STORE ? LO_STORE_CYCLES : LO_LOAD_CYCLES;
  if (t->kernel->loop >= 0 && !(loops & LO_LOOP_BIT(t->kernel->loop))) {
    bool accumulates = node->op == LO_OP_LOAD && is_written(t, access);
    t->held[SCALAR] += node->op == LO_OP_LOAD ? copies : 0;
    double vectors =
        accumulates && (t->as_is || !t->narrow_sum) ? vectors_of(t, node->type->size) : 1;
    t->held[VECTOR] += node->op == LO_OP_LOAD ? copies * vectors : 0;
    t->accumulators += accumulates ? copies * vectors : 0;
    t->sums += accumulates ? copies : 0;
    t->price.entry += copies;
    return;
  }
  if (!access->reference && !(t->p->users[access->array] & ~t->kernel->statements))
    return;
  t->memory[SCALAR] += each * copies * weight;
  if (t->kernel->loop < 0)
    return;
  bool conditional = !uniform_condition && !(node->op == LO_OP_LOAD && access->readable) &&
                     !lo_place_is_always_used(t->body->statements, t->body->count, node);
  t->memory[VECTOR] +=
      copies * (spread ? vector_access_cycles(t, node, spread, conditional) : each);
  lo_count_traffic(t, node, loops);
}

static double conversion_cycles(const lo_tally *t, const lo_node *node, const lo_type *from) {
  if (t->as_is || from->kind == LO_TYPE_BOOLEAN)
    return lo_node_cycles(node);
  double cycles =
      node->op == LO_OP_CONVERT ? 0 : lo_node_cycles(node) * vectors_of(t, node->type->size);
  for (int size = from->size; size < node->type->size; size *= 2)
    cycles += t->cycles->shuffle * vectors_of(t, 2 * size);
  for (int size = from->size; size > node->type->size; size /= 2)
    cycles += t->cycles->narrow * vectors_of(t, size / 2);
  return cycles;
}

/* Whether the product NODE is of two words that were widened alike. */
static bool multiplies_words(const lo_node *nodes, const lo_spread *spreads, const lo_node *node) {
  const lo_node *x = &nodes[node->args[0]], *y = &nodes[node->args[1]];
  return node->type->size == sizeof(int64_t) && x->op == LO_OP_CONVERT && y->op == LO_OP_CONVERT &&
         spreads[node->args[0]] && spreads[node->args[1]] &&
         nodes[x->args[0]].type == nodes[y->args[0]].type &&
         nodes[x->args[0]].type->size == sizeof(int32_t);
}

/* Whether CHOICE is between longs, by a comparison of narrower values. */
static bool widens_its_mask(const lo_tally *t, const lo_node *nodes, const lo_spread *spreads,
                            const lo_node *choice) {
  const lo_node *test = &nodes[choice->args[0]];
  return !t->as_is && spreads[choice->args[0]] && test->op >= LO_OP_LT && test->op <= LO_OP_NE &&
         choice->type->kind == LO_TYPE_INTEGER && choice->type->size == sizeof(int64_t) &&
         nodes[test->args[0]].type->size < choice->type->size;
}

/* The compiler narrows arithmetic on small integers, and makes products by constants of shifts. */
static bool has_no_shortcut(const lo_tally *t, const lo_node *nodes, const lo_node *node) {
  int64_t factor = 0;
  return node->type->size >= (int)sizeof(int32_t) && t->body->narrowest >= node->type->size &&
         (node->op != LO_OP_MUL || !lo_is_integer_constant(&nodes[node->args[1]], &factor));
}

double lo_vector_operation_cycles(const lo_tally *t, int s, int n) {
  const lo_node *nodes = t->body->statements[s].nodes, *node = &nodes[n];
  const lo_spread *spreads = t->body->spreads[s];
  if (node->op == LO_OP_CALL && node->source->iteration)
    return lo_node_cycles(node) * DIVERGENCE_SHARE *
           vectors_of(t, lo_widest_in_round(node->source->iteration));
  if (lo_is_rare_call(node) && spreads[n] == LO_SPREAD_VECTOR)
    return RARE_CALL_CYCLES;
  double each = lo_node_cycles(node), moving = 0;
  for (int i = 0; i < LO_MAX_OPERANDS; i++) {
    lo_spread operand = node->args[i] < 0 ? LO_SPREAD_NONE : spreads[node->args[i]];
    if (operand && operand != spreads[n] && !nodes[node->args[i]].access)
      moving +=
          t->kernel->lanes * (operand == LO_SPREAD_VECTOR ? t->cycles->extract : t->cycles->insert);
  }
  if (!spreads[n] || (spreads[n] == LO_SPREAD_LANES && (!t->as_is || node->op == LO_OP_CALL)))
    return (spreads[n] ? t->kernel->lanes : 1) * each + moving;
  const lo_type *first = node->args[0] < 0 ? node->type : nodes[node->args[0]].type;
  if (lo_is_conversion(node->op))
    return conversion_cycles(t, node, first) + moving;
  if (node->op == LO_OP_SELECT)
    each =
        t->cycles->select + (widens_its_mask(t, nodes, spreads, node) ? 2 * t->cycles->shuffle : 0);
  else if (node->op == LO_OP_MUL && node->type->kind != LO_TYPE_REAL && node->type->vectorizable &&
           (!t->as_is || has_no_shortcut(t, nodes, node)))
    each = t->cycles->multiply[__builtin_ctz((unsigned)node->type->size) -
                               multiplies_words(nodes, spreads, node)];
  else if (node->op == LO_OP_DIVIDE && node->type->kind != LO_TYPE_REAL &&
           (!t->as_is || has_no_shortcut(t, nodes, node)))
    each *= 2;
  else if (node->poly)
    each += t->cycles->shuffle;
  each *= node->source ? 1 + node->source->extra_steps : 1;
  int size = node->op == LO_OP_TEST                ? (int)sizeof(int32_t)
             : node->type->kind == LO_TYPE_BOOLEAN ? first->size
                                                   : node->type->size;
  return each * vectors_of(t, size) * (node->when < 0 ? 1 : PREDICATED_SHARE) +
         (t->as_is ? 0 : moving);
}

/* Whether ROOT stands behind the test that sends a negative argument to the library. */
static bool has_fallback(const lo_region *region, const lo_value *root) {
  for (const lo_value *v = region->values; v < region->values + region->value_count; v++)
    if (v->rare && v->args[0] == root->args[0])
      return true;
  return false;
}

/* The source skips what a condition rules out, and a branch that mostly does so is well predicted.
   Our scalar loops do it all. */
static double weight_of(const lo_tally *t, const lo_node *node) {
  if (!t->as_is)
    return node->when < 0 ? 1 : PREDICATED_SHARE;
  if (!node->paths || node->loop != t->kernel->loop)
    return 1;
  double share = 0;
  for (size_t i = 0; i < sizeof node->paths->words / sizeof *node->paths->words; i++)
    share += __builtin_popcountll(node->paths->words[i]);
  share /= 1 << LO_MAX_CONDITIONS;
  if (node->op == LO_OP_SQRT && has_fallback(t->p->nest->region, node->source))
    share = fmin(2 * share, 1);
  return share * share;
}

static lo_loop_set loops_that_move(const lo_tally *t, const lo_node *node,
                                   const lo_loop_set *of_nodes) {
  lo_loop_set loops = node->poly ? lo_poly_loops(node->poly) : 0;
  for (int i = 0; i <= LO_MAX_OPERANDS; i++) {
    int operand = i < LO_MAX_OPERANDS ? node->args[i] : node->when;
    loops |= operand >= 0 ? of_nodes[operand] : 0;
  }
  if (is_access(node))
    loops |=
        is_written(t, node->access) ? ~(lo_loop_set)0 : lo_access_loops(t->p->nest, node->access);
  return loops;
}

/* Whether the source does without NODE: it combines the conditions of branches, or avoids a call.
 */
static bool is_ours(const lo_node *node) {
  bool is_logic = node->op == LO_OP_NOT || node->op == LO_OP_AND || node->op == LO_OP_OR;
  if (is_logic && node->type->kind == LO_TYPE_BOOLEAN &&
      (!node->source || node->source->op != node->op))
    return true;
  return node->source && node->source->ours;
}

/* Of what a vector loop would take for node N in each step. */
static double share_in_vectors(const lo_tally *t, const lo_node *node, int n) {
  if (t->narrow_sum && !t->as_is)
    return t->narrow_sum->needed[n];
  return t->guard >= 0 && node->when == t->guard ? GUARDED_SHARE / PREDICATED_SHARE : 1;
}

/* Node N of statement S is no access, and varies in the loop. */
static void count_operation(lo_tally *t, int s, int n, double copies) {
  const lo_node *node = &t->body->statements[s].nodes[n];
  if (t->as_is && is_ours(node)) {
    double call = node->source && node->source->rare ? SHORT_CALL_CYCLES : 0;
    t->arithmetic[SCALAR] += call;
    t->arithmetic[VECTOR] += call * t->kernel->lanes;
    return;
  }
  /* A scalar load or store widens or narrows its integer for nothing. */
  bool is_free = node->op == LO_OP_CONVERT && node->type->kind != LO_TYPE_REAL;
  /* Where the source's paths meet, there is only the branch that parted them. */
  is_free |= t->as_is && node->op == LO_OP_SELECT && node->source && node->source->op == LO_OP_PHI;
  if (!is_free)
    t->arithmetic[SCALAR] += lo_node_cycles(node) * copies * weight_of(t, node);
  t->branches += node->op == LO_OP_SELECT ? weight_of(t, node) : 0;
  if (t->body->spreads[s])
    t->arithmetic[VECTOR] +=
        copies * lo_vector_operation_cycles(t, s, n) * share_in_vectors(t, node, n);
}

/* Statement S of the body is NUMBER in the nest. */
static void start_statement(lo_tally *t, int s, int number) {
  const lo_statement *statement = &t->body->statements[s];
  const lo_node *store = lo_statement_store(statement);
  const lo_spread *spreads = t->body->spreads[s];
  bool guarded = !t->as_is && spreads && store->op == LO_OP_STORE && store->when >= 0 &&
                 spreads[store->when] &&
                 !lo_place_is_always_used(t->body->statements, t->body->count, store);
  t->guard = guarded ? store->when : -1;
  /* Fast masks need only the test for any lane, which the work that it skips pays for. */
  t->mask_tests += guarded && (!store->type->maskable || t->p->nest->region->target.slow_masks);
  t->narrow_sum = (t->as_is ? t->kernel->reductions : t->kernel->narrow_sums) >> number & 1
                      ? lo_find_narrow_sum(t->p->nest, statement)
                      : NULL;
  t->has_narrow_sum |= t->narrow_sum != NULL;
  double copies = lo_copies_of(t, ~(lo_loop_set)0);
  if (t->narrow_sum)
    t->arithmetic[VECTOR] += copies * lo_narrow_sum_cycles(t, t->narrow_sum, store->type);
  if (t->kernel->scans >> number & 1)
    t->arithmetic[VECTOR] += lo_running_sum_cycles(t, store->type);
}

static bool can_be_branched_on(const lo_node *node) {
  return node->type->kind == LO_TYPE_BOOLEAN &&
         (node->access ? node->access->reference != NULL : !is_ours(node));
}

static void count_statement(lo_tally *t, int s) {
  const lo_statement *statement = &t->body->statements[s];
  const lo_spread *spreads = t->body->spreads[s];
  lo_loop_set *loops = LO_NEW(t->p->arena, lo_loop_set, statement->node_count);
  lo_loop_set own = t->kernel->loop < 0 ? ~(lo_loop_set)0 : LO_LOOP_BIT(t->kernel->loop);
  for (int n = 0; n < statement->node_count; n++) {
    const lo_node *node = &statement->nodes[n];
    if (node->op == LO_OP_NONE)
      continue;
    loops[n] = loops_that_move(t, node, loops);
    t->needs.predicates |= node->when >= 0 && !is_access(node) &&
                           (node->type->kind != LO_TYPE_INTEGER || node->op == LO_OP_DIVIDE);
    if (repeats(t, node))
      continue;
    t->tests += can_be_branched_on(node) ? sqrt(weight_of(t, node)) : 0;
    t->branches += node->when >= 0 && (node->op == LO_OP_STORE || (is_access(node) && !t->as_is));
    if (!t->as_is && spreads && node->op == LO_OP_STORE && spreads[n] == LO_SPREAD_VECTOR &&
        spreads[node->args[1]] == LO_SPREAD_LANES && !statement->nodes[node->args[1]].access)
      t->arithmetic[VECTOR] += lo_copies_of(t, loops[n]) * t->kernel->lanes * t->cycles->insert;
    if (is_access(node))
      count_access(t, node, spreads ? spreads[n] : LO_SPREAD_NONE, weight_of(t, node),
                   node->when < 0 || !spreads || !spreads[node->when]);
    else if (loops[n] & own)
      count_operation(t, s, n, lo_copies_of(t, loops[n]));
    else if (!t->as_is || !is_ours(node))
      t->price.entry += lo_node_cycles(node) * lo_copies_of(t, loops[n]);
    if (t->as_is && (loops[n] & own) && !is_ours(node) && node->type->kind == LO_TYPE_REAL &&
        (node->op == LO_OP_DIVIDE || node->op == LO_OP_SQRT))
      t->dividing += lo_node_cycles(node) * weight_of(t, node);
  }
}

static void count_body(lo_tally *t) {
  lo_statement_set left = t->kernel->statements;
  for (int s = 0; s < t->body->count; s++, left &= left - 1) {
    start_statement(t, s, __builtin_ctzll(left));
    count_statement(t, s);
  }
  /* The source branches once on a test, however much depends on it. */
  t->arithmetic[SCALAR] +=
      LO_BRANCH_CYCLES * (t->as_is ? fmin(t->branches, t->tests) : t->branches);
}

/* The compiler has single instructions for sums of products and differences of small integers. */
static bool sums_narrow_integers(const lo_tally *t) {
  bool narrow = false;
  for (int i = 0; i < t->seen_count; i++) {
    const lo_node *node = t->seen[i];
    if (node->op == LO_OP_STORE &&
        (lo_access_loops(t->p->nest, node->access) & LO_LOOP_BIT(t->kernel->loop)))
      return false;
    narrow |=
        node->op == LO_OP_LOAD && node->type->kind == LO_TYPE_INTEGER && node->type->size <= 2;
  }
  return narrow && !t->has_narrow_sum;
}

/* Several accumulators hide the latency of a reduction.  A tiny loop is held up by its branch, and
   by where it happens to lie.  The copies share the folds of a narrow sum, the tests of a guard,
   and the end of a visit to the true lanes, which is hard to predict. */
static bool gains_from_doubling(const lo_tally *t, const lo_price *price, int unroll) {
  int lanes = unroll * price->lanes;
  bool shares = t->has_narrow_sum || (t->visits && lanes < MOST_VISITED_LANES) ||
                (t->mask_tests && lanes < MOST_GUARDED_LANES);
  return fmax(price->vector_latency, TINY_LOOP_CYCLES) > price->vector_work * unroll ||
         (shares && 2 * unroll * t->arithmetic[VECTOR] <= LONGEST_SHARED_STEP);
}

static int choose_unroll(const lo_tally *t, const lo_price *price) {
  int unroll = 1;
  while (!t->as_is && unroll < MOST_UNROLL && gains_from_doubling(t, price, unroll) &&
         2 * unroll * t->accumulators <= MOST_ACCUMULATORS &&
         2 * unroll * price->lanes <= t->kernel->safe_lanes)
    unroll *= 2;
  return unroll;
}

static void price_reductions(const lo_tally *t, lo_price *price) {
  LO_EACH (s, t->kernel->reductions) {
    const lo_statement *statement = &t->p->nest->statements[s];
    const lo_node *store = lo_statement_store(statement);
    double chained = lo_copies_of(t, ~lo_access_loops(t->p->nest, store->access));
    double latency =
        lo_path_latency(t->p, statement, lo_find_reduction(t->p->nest, statement).load);
    latency = store->type->kind == LO_TYPE_REAL ? fmax(latency, VECTOR_SUM_LATENCY) : latency;
    price->vector_latency = fmax(price->vector_latency, latency * chained);
  }
  /* The vectors of one sum are added up before its lanes are. */
  if (t->kernel->reductions)
    price->combining =
        t->sums * (log2(price->lanes) + 1) * (1 + t->cycles->shuffle) + t->accumulators - t->sums;
  price->unroll = choose_unroll(t, price);
}

static lo_price price_of(lo_tally *t, const lo_shape *shape) {
  const lo_plan *kernel = t->kernel;
  for (int s = 0; s < t->body->count; s++)
    for (int n = 0; n < t->body->statements[s].node_count; n++) {
      const lo_node *node = &t->body->statements[s].nodes[n];
      if (is_access(node) && node->type->size > t->widest_access)
        t->widest_access = node->type->size;
    }
  count_body(t);
  for (int s = 0; s < t->body->count; s++)
    lo_spend_work((int64_t)t->body->statements[s].node_count * t->seen_count);
  t->arithmetic[SCALAR] = lo_overlapped(t->dividing, t->arithmetic[SCALAR] - t->dividing);
  double work[2];
  for (int kind = SCALAR; kind <= VECTOR; kind++) {
    double spills =
        fmax(t->held[kind] - (t->p->nest->region->target.vector_registers - SPARE_REGISTERS), 0);
    work[kind] = lo_overlapped(t->arithmetic[kind], t->memory[kind] + spills * LO_LOAD_CYCLES);
  }
  lo_price price = t->price;
  bool left_alone = t->as_is && kernel->loop >= 0;
  price.work =
      work[SCALAR] * (left_alone ? lo_share_after_packing(t, false) : 1) + LO_COUNTING_CYCLES;
  price.by_groups = left_alone && t->p->nest->region->target.cheap_cost_model &&
                    !lo_has_constant_trips(t->p, kernel->loop) &&
                    lo_share_after_packing(t, true) < 1;
  if (price.by_groups)
    work[VECTOR] = work[SCALAR] * lo_share_after_packing(t, true) * kernel->lanes;
  price.vector_work =
      work[VECTOR] *
          (t->as_is && kernel->loop >= 0 && sums_narrow_integers(t) ? NARROW_SUM_SHARE : 1) +
      LO_COUNTING_CYCLES + (shape->stalls ? LO_STALL_CYCLES : 0);
  price.latency = t->as_is ? shape->forwarded_latency : shape->latency;
  price.lanes = kernel->lanes;
  price.stages = 1;
  for (int bytes = kernel->vector_bytes; bytes > LO_LEAST_VECTOR_BYTES; bytes /= 2)
    price.stages++;
  if (kernel->loop >= 0 && (t->scope.stripped & ~t->scope.along & LO_LOOP_BIT(kernel->loop)))
    price.strip = LO_SHORT_STRIP;
  price_reductions(t, &price);
  price.combining += t->visits ? VISIT_CYCLES : 0;
  /* The copies of an unrolled loop count, and test their masks, together. */
  price.vector_work +=
      (MASK_TEST_CYCLES * t->mask_tests + LO_COUNTING_CYCLES) / price.unroll - LO_COUNTING_CYCLES;
  double ragged = lo_copies_of(t, kernel->ragged);
  price.entry += (ragged - 1) * (LO_EDGE_CYCLES + price.entry / ragged + price.work / 2);
  return price;
}

lo_needs lo_price_kernel(const lo_planner *p, lo_scope scope, lo_plan *kernel, const lo_body *body,
                         const lo_shape *shape, lo_pricing pricing) {
  const lo_tally start = {.p = p,
                          .kernel = kernel,
                          .body = body,
                          .cycles = lo_vector_cycles_of(&p->nest->region->target),
                          .scope = scope,
                          .as_is = pricing == LO_PRICE_AS_IS,
                          .tiled = pricing == LO_PRICE_TILED};
  lo_tally t = start;
  kernel->single = kernel->price = price_of(&t, shape);
  kernel->unroll = kernel->price.unroll;
  if (kernel->jam_count) {
    lo_plan one_copy = *kernel;
    one_copy.jam_count = 0;
    lo_tally alone = start;
    alone.kernel = &one_copy;
    kernel->single = price_of(&alone, shape);
    kernel->single.stages = kernel->single.unroll = 1;
  }
  return t.needs;
}
