/* Estimate the cycles that an innermost loop takes.

   An iteration is limited by its arithmetic, its loads and stores, its traffic with the caches or
   its slowest recurrence, and these overlap.  The figures are those of a recent out-of-order core;
   they need only rank plans that differ by tens of percent. */
#include <math.h>
#include <stdlib.h>

#include "planner.h"

#define LOAD_CYCLES 0.5
#define STORE_CYCLES 1.0
#define MASKED_STORE_CYCLES 2.5
#define SHUFFLE_CYCLES 0.7
#define BRANCH_CYCLES 1.0
#define EDGE_CYCLES 8.0      /* a short loop at the ragged edge of a jammed block */
#define STALL_CYCLES 12.0    /* a load that straddles a store in flight */
#define BYTES_PER_CYCLE 32.0 /* from the second cache */
#define MISS_CYCLES 4.0      /* a new line in each iteration */
#define TILED_MISS_CYCLES 0.5
#define PAIRED_SHARE 0.6       /* half of the operations, and some shuffles */
#define WINDOW_ITERATIONS 24.0 /* the recurrences of shorter loops overlap each other */

enum { SPARE_REGISTERS = 3, MAX_INTERLEAVE = 4, CACHED_LINES = 64 };

typedef struct tally {
  const lo_planner *p;
  const lo_plan *kernel;
  lo_pricing pricing;
  lo_scope scope;
  lo_statement *statements; /* with the tests folded that the kernel's range decides */
  int count, lanes;
  const lo_node **seen;
  int seen_count;

  /* For one iteration; [0] of a scalar loop and [1] of a vector loop. */
  double arithmetic[2], memory[2];
  double traffic; /* of a scalar iteration */
  double held;    /* values kept in registers throughout */
  double entry;
  bool obstacle, predicated, masked;
} tally;

double lo_node_cycles(const lo_node *node) {
  switch (node->op) {
  case LO_OP_NONE:
  case LO_OP_CONSTANT:
  case LO_OP_EXTERNAL:
  case LO_OP_LOAD:
  case LO_OP_STORE:
    return 0;
  case LO_OP_DIVIDE:
  case LO_OP_SQRT:
    return node->type->kind == LO_TYPE_REAL && node->type->size <= 4 ? 3.5 : 5;
  case LO_OP_CALL:
    return node->source->rare ? BRANCH_CYCLES : 25;
  default:
    return node->type->kind == LO_TYPE_REAL ? 0.4 : 0.3;
  }
}

static double node_latency(const lo_node *node) {
  if (node->op == LO_OP_DIVIDE || node->op == LO_OP_SQRT || node->op == LO_OP_CALL)
    return 3 * lo_node_cycles(node);
  if (node->op == LO_OP_SELECT || node->op == LO_OP_STORE)
    return node->op == LO_OP_SELECT;
  if (node->type->kind == LO_TYPE_REAL || node->op == LO_OP_MUL)
    return 3;
  return node->op == LO_OP_ADD || node->op == LO_OP_SUB ? 0.5 : 1; /* sums can be regrouped */
}

double lo_path_latency(const lo_planner *p, const lo_statement *statement, int load) {
  double *ready =
      LO_NEW(p->arena, double, statement->node_count); /* 0 where it is not on the path */
  ready[load] = 1;
  for (int n = load + 1; n < statement->node_count; n++)
    for (int i = 0; statement->nodes[n].op != LO_OP_NONE && i < LO_MAX_OPERANDS; i++) {
      int arg = statement->nodes[n].args[i];
      if (arg >= 0 && ready[arg] > 0)
        ready[n] = fmax(ready[n], ready[arg] + node_latency(&statement->nodes[n]));
    }
  return fmax(ready[statement->node_count - 1] - 1, 0);
}

static bool is_access(const lo_node *node) {
  return node->op == LO_OP_LOAD || node->op == LO_OP_STORE;
}

/* Whether an equal operation has been counted; a load of what was just stored is free as well. */
static bool repeats(tally *t, const lo_node *node) {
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

static bool is_written(const tally *t, const lo_access *access) {
  for (int s = 0; s < t->count; s++)
    if (lo_access_same(lo_statement_store(&t->statements[s])->access, access))
      return true;
  return false;
}

/* Whether an access on the same cache line has been counted. */
static bool shares_line(const tally *t, const lo_node *node) {
  int64_t gap = 0;
  for (int i = 0; i < t->seen_count - 1; i++) {
    const lo_node *old = t->seen[i];
    if (old->op == node->op && old->access->array == node->access->array &&
        lo_poly_gap(old->access->offset, node->access->offset, &gap) &&
        llabs(gap) < t->p->nest->region->target.line_bytes)
      return true;
  }
  return false;
}

/* How many different copies jamming makes of something that moves with LOOPS. */
static double copies_of(const tally *t, lo_loop_set loops) {
  double copies = 1;
  for (int j = 0; j < t->kernel->jam_count; j++)
    copies *= loops & LO_LOOP_BIT(t->kernel->jams[j].loop) ? t->kernel->jams[j].factor : 1;
  return copies;
}

/* The bytes that NODE's access moves by in LOOP; a line or more counts as a line. */
static int64_t stride_in(const tally *t, const lo_node *node, int loop) {
  int line = t->p->nest->region->target.line_bytes;
  if (!node->access->reference) {
    lo_loop_set along = t->scope.along & t->p->nest->arrays[node->access->array].private_in;
    return !along || (along & LO_LOOP_BIT(loop)) ? node->type->size : line;
  }
  const lo_poly *stride = lo_poly_coefficient(t->p->arena, node->access->offset, LO_COUNTER(loop));
  return lo_poly_is_constant(stride) && llabs(lo_poly_at(stride, 0)) < line ? lo_poly_at(stride, 0)
                                                                            : line;
}

static void count_traffic(tally *t, const lo_node *node, lo_loop_set loops) {
  int line = t->p->nest->region->target.line_bytes;
  int64_t stride = llabs(stride_in(t, node, t->kernel->loop));
  if (!node->access->reference || !node->access->offset || shares_line(t, node))
    return;
  /* The few lines of a short loop are still in the first cache when it runs again. */
  bool cached = t->pricing == LO_PRICE_TILED || t->p->trips[t->kernel->loop] <= CACHED_LINES;
  double each = stride < line ? (double)stride / BYTES_PER_CYCLE
                : cached      ? TILED_MISS_CYCLES
                              : MISS_CYCLES;
  for (int j = 0; j < t->kernel->jam_count; j++)
    if (llabs(stride_in(t, node, t->kernel->jams[j].loop)) < line / 4)
      loops &= ~LO_LOOP_BIT(t->kernel->jams[j].loop);
  t->traffic += each * copies_of(t, loops);
}

/* Whether NODE is one of a vector's worth of neighbours, as an unrolled inner loop leaves them. */
static bool is_in_group(const tally *t, const lo_node *node) {
  int count = 0;
  int64_t gap = 0, reach = (int64_t)t->lanes * node->type->size;
  for (int s = 0; s < t->count; s++)
    for (int n = 0; n < t->statements[s].node_count; n++) {
      const lo_node *other = &t->statements[s].nodes[n];
      count += other->op == node->op && other->access->array == node->access->array &&
               lo_poly_gap(other->access->offset, node->access->offset, &gap) && gap &&
               llabs(gap) < reach;
    }
  return count >= t->lanes - 1;
}

/* GCC gathers elements that are a run-time distance apart, but not those a large constant apart. */
static bool is_beyond_gcc(const tally *t, const lo_node *node) {
  const lo_poly *stride =
      lo_poly_coefficient(t->p->arena, node->access->offset, LO_COUNTER(t->kernel->loop));
  return node->op == LO_OP_LOAD && node->access->reference && !node->access->row &&
         lo_poly_is_constant(stride) &&
         llabs(lo_poly_at(stride, 0)) >= t->p->nest->region->target.line_bytes;
}

static void count_access(tally *t, const lo_node *node, double weight) {
  const lo_nest *nest = t->p->nest;
  const lo_access *access = node->access;
  lo_loop_set loops = lo_access_loops(nest, access);
  double copies = copies_of(t, loops);
  bool moves = t->kernel->loop < 0 || (loops & LO_LOOP_BIT(t->kernel->loop));
  if (!moves) {
    t->held += node->op == LO_OP_LOAD ? copies : 0;
    t->entry += copies;
    return;
  }
  if (!access->reference && !(t->p->users[access->array] & ~t->kernel->statements))
    return;
  bool store = node->op == LO_OP_STORE;
  double each = store ? STORE_CYCLES : LOAD_CYCLES, vector = each;
  t->memory[0] += each * copies * weight;
  if (t->kernel->loop < 0)
    return;
  int64_t stride = stride_in(t, node, t->kernel->loop), size = node->type->size;
  bool masked = node->when >= 0 && !lo_place_is_always_used(t->statements, t->count, node);
  bool grouped = stride != size && t->pricing == LO_PRICE_AS_IS && is_in_group(t, node);
  t->obstacle |= !grouped && !t->p->policy.ignore_cost && is_beyond_gcc(t, node);
  if (grouped)
    vector = each;
  else if (stride != size && llabs(stride) <= MAX_INTERLEAVE * size && stride % size == 0)
    vector = (each + SHUFFLE_CYCLES) * (shares_line(t, node) ? 1 : (double)llabs(stride / size));
  else if (stride != size)
    vector = (each + SHUFFLE_CYCLES) * t->lanes;
  else if (masked)
    vector = store ? MASKED_STORE_CYCLES : 2 * LOAD_CYCLES;
  t->masked |= masked && store;
  t->memory[1] += vector * copies;
  count_traffic(t, node, loops);
}

static void check_obstacles(tally *t, const lo_node *node, bool moves) {
  lo_node plain = *node;
  if (is_access(node) && node->when >= 0 && lo_place_is_always_used(t->statements, t->count, node))
    plain.when = -1;
  if (t->kernel->loop >= 0 && (moves || node->when >= 0))
    t->obstacle |= lo_vector_obstacle(t->p->nest, &plain, t->kernel->loop) != LO_REASON_NONE;
  /* The compiler sees to conditional integer arithmetic by itself. */
  t->predicated |= node->when >= 0 && !is_access(node) &&
                   (node->type->kind != LO_TYPE_INTEGER || node->op == LO_OP_DIVIDE);
}

static void count_statement(tally *t, const lo_statement *statement) {
  lo_loop_set *loops = LO_NEW(t->p->arena, lo_loop_set, statement->node_count);
  lo_loop_set own = t->kernel->loop < 0 ? ~(lo_loop_set)0 : LO_LOOP_BIT(t->kernel->loop);
  for (int n = 0; n < statement->node_count; n++) {
    const lo_node *node = &statement->nodes[n];
    if (node->op == LO_OP_NONE)
      continue;
    for (int i = 0; i <= LO_MAX_OPERANDS; i++) {
      int operand = i < LO_MAX_OPERANDS ? node->args[i] : node->when;
      loops[n] |= operand >= 0 ? loops[operand] : 0;
    }
    loops[n] |= node->poly ? lo_poly_loops(node->poly) : 0;
    if (is_access(node))
      loops[n] |=
          is_written(t, node->access) ? ~(lo_loop_set)0 : lo_access_loops(t->p->nest, node->access);
    check_obstacles(t, node, (loops[n] & own) != 0);
    if (repeats(t, node))
      continue;
    /* The source skips what a condition rules out; our scalar loops do not. */
    double weight = node->when < 0 ? 1 : t->pricing == LO_PRICE_AS_IS ? 0.5 : 1.5;
    if (node->when >= 0 &&
        (node->op == LO_OP_STORE || (is_access(node) && t->pricing != LO_PRICE_AS_IS)))
      t->arithmetic[0] += BRANCH_CYCLES;
    double cycles = lo_node_cycles(node) * copies_of(t, loops[n]);
    if (is_access(node)) {
      count_access(t, node, weight);
    } else if (loops[n] & own) {
      t->arithmetic[0] += cycles * weight + (node->op == LO_OP_SELECT ? BRANCH_CYCLES : 0);
      t->arithmetic[1] += cycles * (node->when < 0 ? 1 : 1.5);
    } else {
      t->entry += cycles;
    }
  }
}

static double overlap(double a, double b) {
  return fmax(a, b) + fmin(a, b) / 4;
}

/* Whether the compiler's vectorizer would be stopped by something that our run-time test removes.
 */
static bool needs_versioning(const tally *t) {
  const lo_nest *nest = t->p->nest;
  int checks = 0;
  for (int a = 0; a < nest->array_count; a++)
    for (int b = 0; b < a; b++) {
      bool pinned = nest->arrays[a].kind == LO_ARRAY_PINNED;
      if (lo_nest_overlap(nest, a, b) != LO_OVERLAP_TESTED ||
          !(t->p->users[b] & t->kernel->statements))
        continue;
      if (pinned && nest->region->blocks[nest->region->values[nest->arrays[a].load].block].loop ==
                        t->kernel->loop)
        return true;
      checks += (t->p->users[a] & t->kernel->statements) != 0;
    }
  /* It cannot test a store that stays in place, nor walks through one array at different speeds. */
  for (int i = 0; i < t->seen_count; i++)
    for (int j = 0;
         t->seen[i]->op == LO_OP_STORE && t->seen[i]->access->reference && j < t->seen_count; j++) {
      const lo_node *store = t->seen[i], *other = t->seen[j];
      /* The lifter may have moved a scalar accumulator into memory. */
      if (!is_access(other) || !other->access->reference || store->source->op != LO_OP_STORE)
        continue;
      int64_t stride = stride_in(t, store, t->kernel->loop),
              its = stride_in(t, other, t->kernel->loop);
      if (other->access->array == store->access->array
              ? its && its != stride
              : !stride && lo_nest_overlap(nest, store->access->array, other->access->array) ==
                               LO_OVERLAP_TESTED)
        return true;
    }
  return checks > nest->region->target.alias_checks || nest->loops[t->kernel->loop].wrap_assumed;
}

/* The compiler has single instructions for sums of products and differences of small integers. */
static bool sums_narrow_integers(const tally *t) {
  bool narrow = false;
  for (int i = 0; i < t->seen_count; i++) {
    const lo_node *node = t->seen[i];
    if (node->op == LO_OP_STORE &&
        (lo_access_loops(t->p->nest, node->access) & LO_LOOP_BIT(t->kernel->loop)))
      return false;
    narrow |=
        node->op == LO_OP_LOAD && node->type->kind == LO_TYPE_INTEGER && node->type->size <= 2;
  }
  return narrow;
}

/* Whether each statement is a sum that lies next to another, as the parts of a complex number do.
   The compiler computes those two at a time even in a scalar loop. */
static bool sums_in_pairs(const tally *t) {
  for (int s = 0; s < t->count; s++) {
    const lo_node *store = lo_statement_store(&t->statements[s]);
    bool paired = false;
    int64_t gap = 0;
    for (int other = 0; other < t->count; other++) {
      const lo_access *next = lo_statement_store(&t->statements[other])->access;
      paired |= next->array == store->access->array &&
                lo_poly_gap(next->offset, store->access->offset, &gap) &&
                llabs(gap) == store->type->size;
    }
    if (!paired || store->when >= 0 || !store->access->reference ||
        stride_in(t, store, t->kernel->loop))
      return false;
  }
  return !needs_versioning(t);
}

static bool may_vectorize(const tally *t, const lo_shape *shape) {
  if (t->kernel->loop < 0 || t->lanes == 1 || shape->sequential || t->obstacle)
    return false;
  if (t->masked && shape->stalls && !t->p->policy.ignore_cost)
    return false; /* a masked store hands nothing on to a load, which waits until it is done */
  if (t->pricing == LO_PRICE_AS_IS)
    return shape->forward && !t->predicated && !needs_versioning(t);
  return !(t->p->policy.scalar_loops & LO_LOOP_BIT(t->kernel->loop)) &&
         (!t->predicated || (t->p->policy.transforms & LO_TRANSFORM_BIT(PREDICATE)));
}

void lo_price(const lo_planner *p, lo_scope scope, lo_plan *kernel, const lo_shape *shape,
              lo_pricing pricing) {
  const lo_nest *nest = p->nest;
  tally t = {.p = p,
             .kernel = kernel,
             .pricing = pricing,
             .scope = scope,
             .statements = LO_NEW(p->arena, lo_statement, __builtin_popcountll(kernel->statements)),
             .lanes = lo_vector_lanes(nest, kernel->statements)};
  LO_EACH (s, kernel->statements) {
    const lo_statement *statement = &nest->statements[s];
    t.statements[t.count++] =
        kernel->within.count
            ? lo_statement_within(nest, statement,
                                  lo_domain_meet(p->arena, statement->domain, kernel->within))
            : *statement;
  }
  for (int s = 0; s < t.count; s++)
    count_statement(&t, &t.statements[s]);

  double all_trips = kernel->loop < 0 ? 1 : lo_trips(p, scope, kernel->loop), trips = all_trips;
  if (kernel->loop >= 0 && (scope.stripped & ~scope.along & LO_LOOP_BIT(kernel->loop)))
    trips = fmin(trips, LO_SHORT_STRIP);
  double spills =
      fmax(t.held - (nest->region->target.vector_registers - SPARE_REGISTERS), 0) * LOAD_CYCLES;
  double work = overlap(t.arithmetic[0], t.memory[0] + spills);
  if (pricing == LO_PRICE_AS_IS && kernel->loop >= 0 && t.lanes > 1 && sums_in_pairs(&t))
    work *= PAIRED_SHARE;
  double each = overlap(work + 0.3, t.traffic);
  double latency = shape->latency * fmin(trips / WINDOW_ITERATIONS, 1);
  each = overlap(each, latency);
  kernel->cost = t.entry + (trips > 1 ? 3 : 0) + trips * each;

  if (may_vectorize(&t, shape) && trips >= t.lanes) {
    double vector =
        overlap(t.arithmetic[1], t.memory[1] + spills) + 0.3 + (shape->stalls ? STALL_CYCLES : 0);
    vector /= sums_narrow_integers(&t) ? 3 : 1;
    double left_over =
        lo_has_constant_trips(p, kernel->loop) ? fmod(trips, t.lanes) : t.lanes / 4.0;
    double cost = 2 * t.entry + 8 + left_over * each + trips * overlap(vector / t.lanes, t.traffic);
    /* Where the two are close, vectors leave the processor more room to run ahead. */
    kernel->vector = cost < kernel->cost * 1.1 || p->policy.ignore_cost;
    kernel->cost = kernel->vector ? fmin(cost, kernel->cost) : kernel->cost;
    kernel->masked = kernel->vector && t.masked;
    kernel->applied |= kernel->vector && t.predicated ? LO_TRANSFORM_BIT(PREDICATE) : 0;
  }
  double ragged = copies_of(&t, kernel->ragged);
  kernel->cost += (ragged - 1) * (EDGE_CYCLES + t.entry / ragged + each / 2);
  /* Copies cost compile time and space, and leave more iterations over. */
  kernel->cost *= all_trips / trips * (1 + copies_of(&t, ~(lo_loop_set)0) / 100);
}
