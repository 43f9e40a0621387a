/* Unroll and jam, and tiling, for the two or three innermost loops of a perfect nest.

       for (i) for (j) for (k)          for (jj) for (kk) for (i += 4) for (k += 2)
         c[i][j] += a[i][k]*b[k][j];      for (j in jj) eight copies, each sum still in order

   Both change the order of iterations in all the loops at once, so no dependence may run backwards
   in any of them. */
#include <math.h>
#include <stdlib.h>

#include "cycles.h"

enum { MAX_JAMMED_NODES = 400, USUAL_JAM = 4, SQUARE_TILE = 32, LEAST_TILE = 16 };

typedef struct band {
  lo_planner *p;
  lo_scope scope;
  lo_graph graph;
  int outer[LO_MAX_JAMS], outer_count; /* in the order tried */
  int inner;
  int node_count;
} band;

static bool same_domains(const lo_planner *p, lo_statement_set statements) {
  const lo_statement *first = &p->nest->statements[__builtin_ctzll(statements)];
  LO_EACH (s, statements)
    if (!lo_domain_same(p->nest->facts, first->domain, p->nest->statements[s].domain))
      return false;
  return true;
}

static lo_loop_set loops_in_inner_bounds(const band *b) {
  lo_domain domain = b->p->nest->statements[__builtin_ctzll(b->scope.statements)].domain;
  lo_loop_set loops = 0;
  for (int i = 0; i < domain.count; i++)
    if (lo_poly_at(domain.bounds[i], LO_COUNTER(b->inner)))
      loops |= lo_poly_loops(domain.bounds[i]);
  return loops;
}

/* What the statements' accesses that move in the inner loop are like. */
typedef struct traffic {
  int element;
  lo_loop_set reused_in; /* outer loops across which one of them stays put */
  lo_loop_set creeps_in; /* outer loops across which one stays on its line, while it jumps by lines
                            in the inner loop */
  int lines; /* how many of the lines that it jumps to are sure to stay in the first cache */
} traffic;

static bool jumps(const band *b, const lo_access *access, int loop) {
  int64_t stride = 0;
  return !lo_has_constant_stride(b->p->nest, access, loop, &stride) ||
         llabs(stride) >= b->p->nest->region->target.line_bytes;
}

static traffic find_traffic(const band *b) {
  const lo_nest *nest = b->p->nest;
  traffic t = {.element = 1, .lines = LO_CACHED_LINES};
  LO_EACH (s, b->scope.statements)
    for (int n = 0; n < nest->statements[s].node_count; n++) {
      const lo_node *node = &nest->statements[s].nodes[n];
      if (node->op != LO_OP_LOAD && node->op != LO_OP_STORE)
        continue;
      lo_loop_set moves = lo_access_loops(nest, node->access);
      if (!(moves & LO_LOOP_BIT(b->inner)))
        continue;
      t.element = node->type->size > t.element ? node->type->size : t.element;
      t.reused_in |= ~moves;
      if (!node->access->reference || !jumps(b, node->access, b->inner))
        continue;
      int lines = lo_lines_that_stay(nest, node->access, b->inner, true);
      t.lines = lines < t.lines ? lines : t.lines;
      for (int i = 0; i < b->outer_count; i++)
        if (!jumps(b, node->access, b->outer[i]))
          t.creeps_in |= moves & LO_LOOP_BIT(b->outer[i]);
    }
  return t;
}

static int64_t power_of_two_within(int64_t bound) {
  return bound < LEAST_TILE ? LEAST_TILE : INT64_C(1) << (63 - __builtin_clzll((uint64_t)bound));
}

static const lo_plan *tile(const band *b, const lo_plan *plan, int loop, int64_t size) {
  const lo_planner *p = b->p;
  int64_t most = lo_most_trips(p->nest, loop);
  bool in_long_strip = (b->scope.along & LO_LOOP_BIT(loop)) && size < LO_CACHED_LINES;
  if (!plan || ((b->scope.stripped & LO_LOOP_BIT(loop)) && !in_long_strip) ||
      (most && most <= size) ||
      (lo_has_constant_trips(p, loop) && p->trips[loop] <= (double)size) ||
      !(p->policy.transforms & LO_TRANSFORM_BIT(TILE)))
    return plan;
  lo_plan *tiled = lo_wrap(p, LO_PLAN_BLOCKS, loop, plan);
  tiled->size = size;
  tiled->applied |= LO_TRANSFORM_BIT(TILE);
  return tiled;
}

/* Rows that the next loop out reuses stay in the first cache, and a panel that the outermost loop
   reuses stays in the second. */
static const lo_plan *tile_for_reuse(const band *b, const lo_plan *plan, traffic t) {
  const lo_target *target = &b->p->nest->region->target;
  if (b->outer_count == 2 && (t.reused_in & LO_LOOP_BIT(b->outer[0]))) {
    int64_t row = power_of_two_within(target->l1_bytes / 16 / t.element);
    plan =
        tile(b, plan, b->outer[1], power_of_two_within(target->l2_bytes / 2 / (row * t.element)));
    return tile(b, plan, b->inner, row);
  }
  if (plan && plan->vector && (t.reused_in & LO_LOOP_BIT(b->outer[b->outer_count - 1])))
    return tile(b, plan, b->inner, power_of_two_within(target->l1_bytes / 4 / t.element));
  return plan;
}

/* By how much KERNEL is slower for the counts that fill no block, where their number is known. */
static double with_leftovers(const lo_planner *p, const lo_plan *kernel) {
  double copies = 1, covered = 1;
  for (int j = 0; j < kernel->jam_count; j++) {
    lo_jam jam = kernel->jams[j];
    copies *= jam.factor;
    if (lo_has_constant_trips(p, jam.loop))
      covered *= 1 - fmod(p->trips[jam.loop], jam.factor) / p->trips[jam.loop];
  }
  double trips = p->trips[kernel->loop];
  return covered + (1 - covered) * copies *
                       lo_loop_cycles(&kernel->single, kernel->vector, trips, false, false) /
                       lo_loop_cycles(&kernel->price, kernel->vector, trips, false, false);
}

/* The largest factor up to MOST that leaves nothing of LOOP over, where that is known and matters;
 * else MOST.
 */
static int even_factor(const lo_planner *p, int loop, int most) {
  enum { FEW_BLOCKS = 8 };
  bool matters = lo_has_constant_trips(p, loop) && p->trips[loop] < FEW_BLOCKS * most;
  for (int factor = most; matters && factor > most / 2 && factor > 1; factor--)
    if (fmod(p->trips[loop], factor) == 0)
      return factor;
  return most;
}

static void price_in_strips(const lo_planner *p, lo_plan *kernel, int strip) {
  double trips = p->trips[kernel->loop];
  kernel->cost /= lo_loop_cycles(&kernel->price, kernel->vector, trips, false, false);
  kernel->price.strip = kernel->single.strip = strip;
  kernel->cost *= lo_loop_cycles(&kernel->price, kernel->vector, trips, false, false);
}

/* FACTORS are for the outer loops; those that are 1 come first and stay plain loops.  The inner
   loop will run in strips of STRIP, unless that is 0. */
static const lo_plan *arrange(const band *b, const int *factors, int strip) {
  const lo_planner *p = b->p;
  lo_plan kernel = {.statements = b->scope.statements, .loop = b->inner};
  lo_scope scope = b->scope, around[LO_MAX_JAMS];
  lo_loop_set plain = scope.done, jammed = 0;
  int copies = 1;
  for (int i = 0; i < b->outer_count; i++) {
    int loop = b->outer[i];
    around[i] = scope;
    kernel.applied |= lo_interchange_for(p, scope, loop);
    if (factors[i] > 1 && lo_trips(p, scope, loop) < factors[i])
      return NULL;
    if (factors[i] > 1)
      kernel.jams[kernel.jam_count++] = (lo_jam){loop, factors[i]};
    *(factors[i] > 1 ? &jammed : &plain) |= LO_LOOP_BIT(loop);
    scope.done |= LO_LOOP_BIT(loop);
    copies *= factors[i];
  }
  kernel.graph = lo_active(p, b->graph, (lo_scope){.statements = scope.statements, .done = plain});
  kernel.applied |= jammed ? LO_TRANSFORM_BIT(JAM) : 0;
  kernel.ragged = jammed & loops_in_inner_bounds(b);
  if (copies * b->node_count > MAX_JAMMED_NODES)
    return NULL;
  lo_plan *plan = (lo_plan *)lo_make_kernel(
      p, scope, kernel, strip ? LO_PRICE_TILED : LO_PRICE_PLANNED); /* just made */
  if (strip && !plan->price.strip)
    price_in_strips(p, plan, strip);
  plan->cost *= with_leftovers(p, plan);
  for (int i = b->outer_count - 1; plan && i >= 0; i--) {
    plan = factors[i] > 1 ? plan : lo_wrap(p, LO_PLAN_LOOP, b->outer[i], plan);
    plan->once |= factors[i] == 1 && lo_trips(p, around[i], b->outer[i]) <= 1;
    plan->cost = (plan->cost + 1) * lo_trips(p, around[i], b->outer[i]) / factors[i];
  }
  return plan;
}

/* Jamming pays where the copies share memory traffic, or overlap a recurrence. */
static bool is_worth_jamming(const band *b, traffic t, const int *factors) {
  bool recurs = false;
  for (int i = 0; i < b->graph.count; i++)
    recurs |= b->graph.items[i].carrier == b->inner && b->graph.items[i].kind == LO_DEPENDENCE_TRUE;
  for (int i = 0; i < b->outer_count; i++) {
    int loop = b->outer[i];
    if (factors[i] > 1 && !recurs && !((t.reused_in | t.creeps_in) & LO_LOOP_BIT(loop)) &&
        !b->p->policy.ignore_cost)
      return false;
    /* The innermost loops of a deep nest, such as those over a filter's mask, are often short. */
    if (factors[i] > USUAL_JAM && b->p->nest->loops[loop].depth > 1 &&
        !lo_has_constant_trips(b->p, loop))
      return false;
  }
  return true;
}

static const lo_plan *plan_order(const band *b, bool can_jam) {
  static const int choices[][LO_MAX_JAMS] = {{1, 2}, {1, 4}, {1, 8}, {2, 2},
                                             {4, 2}, {2, 4}, {4, 4}};
  traffic t = find_traffic(b);
  /* A walk down the rows takes a few at a time: then the next block of columns finds the rest of
     each line, and the prefetcher follows each row.  They fill a line of what is stored across
     them. */
  int next = b->outer[b->outer_count - 1],
      across = b->p->nest->region->target.line_bytes / t.element;
  bool stays = lo_has_constant_trips(b->p, b->inner) && b->p->trips[b->inner] <= t.lines;
  int rows = stays || !(t.creeps_in & LO_LOOP_BIT(next)) ? 0
             : across > LO_STREAMS                       ? across
                                                         : LO_STREAMS;
  const lo_plan *best = NULL;
  for (size_t i = 0; can_jam && i < sizeof choices / sizeof *choices; i++) {
    int factors[LO_MAX_JAMS];
    for (int j = 0; j < b->outer_count; j++)
      factors[j] = even_factor(b->p, b->outer[j], choices[i][LO_MAX_JAMS - b->outer_count + j]);
    /* Lines that may evict each other must be used up in few visits. */
    bool uses_lines = !rows || t.lines >= rows || factors[b->outer_count - 1] >= USUAL_JAM;
    if ((b->outer_count == 2 || choices[i][0] == 1) && uses_lines &&
        is_worth_jamming(b, t, factors))
      best = lo_better(b->p, best, arrange(b, factors, rows));
  }
  if (!rows)
    return tile_for_reuse(b, best, t);
  best = tile(b, best, b->inner, rows);
  int side = t.lines < SQUARE_TILE ? t.lines : SQUARE_TILE;
  const lo_plan *square = arrange(b, (const int[]){1, 1}, side),
                *tiled = tile(b, square, b->inner, side);
  return tiled == square ? best : lo_better(b->p, best, tile(b, tiled, next, SQUARE_TILE));
}

const lo_plan *lo_plan_band(lo_planner *p, lo_scope scope, lo_loop_set loops) {
  band b = {.p = p, .scope = scope, .graph = lo_active(p, p->graph, scope)};
  for (int i = 0; i < b.graph.count; i++)
    if (b.graph.items[i].greater & loops)
      return NULL;
  LO_EACH (s, scope.statements)
    b.node_count += p->nest->statements[s].node_count;
  bool can_jam =
      (p->policy.transforms & LO_TRANSFORM_BIT(JAM)) && same_domains(p, scope.statements);
  const lo_plan *best = NULL;
  for (b.inner = LO_MAX_LOOPS - 1; b.inner >= 0; b.inner--) {
    if (!(loops & LO_LOOP_BIT(b.inner)))
      continue;
    lo_loop_set outer = loops & ~LO_LOOP_BIT(b.inner);
    LO_EACH (first, outer) {
      lo_loop_set second = outer & ~LO_LOOP_BIT(first);
      b.outer_count = 0;
      b.outer[b.outer_count++] = first;
      if (second)
        b.outer[b.outer_count++] = __builtin_ctz(second);
      best = lo_better(p, best, plan_order(&b, can_jam));
    }
  }
  return best;
}
