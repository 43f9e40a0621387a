/* Run several steps of a stencil on each tile of its grid, while the tile is in the cache.

       for (each block of steps) for (each tile) for (t in the block) for (each sweep) the tile;

   The sweeps have been aligned, so each step's part of a tile lies a little behind the last one's.
   Tiles are thin in the first dimension and follow each other in it, so that each finds in the
   cache what the one before has left, and reads little from memory.

   Data that fits the last cache gains nothing.  It goes to the original, or, if that has no vector
   loops, to a second copy of the new loops that has no tiles. */
#include <math.h>

#include "choose.h"
#include "cycles.h"
#include "loopopt/rewrite.h"

/* More rows at once would evict each other from the first cache when their stride is a power of 2.
 */
enum { JAM = 2, MAX_JAMMED_NODES = 400 };
/* For all the arrays together: a tile of a line stays in the first cache, and those of a plane or a
   volume leave in the last one what the next tile needs. */
enum { LINE_BYTES = 16 << 10, PLANE_ROW_BYTES = 64 << 10, VOLUME_ROW_BYTES = 8 << 10 };
enum { THICKNESS = 4, VOLUME_ROWS = 32 };
/* Below this, the data is in the last cache of many processors, where tiles gain little. */
enum { LEAST_FOOTPRINT = 16 << 20 };
/* How far a tile moves in all its steps. */
enum { LINE_DRIFT = 128, DRIFT = 32, LEAST_STEPS = 2 };
enum { LEAST_ROW = 32 };
/* Without tiles, each array is read and written back about once in a step. */
enum { PASSES_IN_STEP = 2 };
/* Where costs are ignored, so that small grids have several tiles. */
enum { TINY_STEPS = 4, TINY_ROWS = 4, TINY_ROW = 32 };

typedef struct tiler {
  lo_planner p; /* of the aligned nest */
  lo_time_steps steps;
  int point_bytes; /* of all the arrays at one point of the grid */
  const lo_plan *tiled, *untiled;
  const lo_poly *excess; /* >= 0 where the grid is too large for the cache */
} tiler;

/* Counts the arrays that a sweep goes all the way through in each step. */
static void measure_point(tiler *t) {
  const lo_nest *nest = t->steps.nest;
  bool *counted = LO_NEW(nest->arena, bool, nest->array_count);
  lo_loop_set grid = nest->loops[nest->loop_count - 1].around & -LO_LOOP_BIT(LO_FIRST_GRID_LOOP);
  for (int s = 0; s < nest->statement_count; s++)
    for (int n = 0; n < nest->statements[s].node_count; n++) {
      const lo_node *node = &nest->statements[s].nodes[n];
      if (!node->access || !node->access->reference || counted[node->access->array] ||
          (grid & ~lo_access_loops(nest, node->access)))
        continue;
      counted[node->access->array] = true;
      t->point_bytes += node->type->size;
    }
}

static const lo_poly *excess_points(const tiler *t) {
  lo_arena *arena = t->p.arena;
  const lo_poly *points = lo_poly_constant(arena, 1);
  for (int d = 0; d < t->steps.rank; d++)
    points = lo_poly_mul(arena, points, t->steps.extents[d]);
  return lo_poly_scale(arena, points, 1, -LEAST_FOOTPRINT / t->point_bytes);
}

/* Whether the iterations of a sweep are independent and alike, and make little code. */
static bool suits_jamming(const tiler *t, lo_statement_set statements) {
  const lo_nest *nest = t->p.nest;
  lo_scope scope = {.statements = statements, .done = nest->loops[LO_SWEEP_LOOP].around};
  lo_graph graph = lo_active(&t->p, t->p.graph, scope);
  for (int i = 0; i < graph.count; i++)
    if (graph.items[i].carrier >= 0)
      return false;
  int nodes = 0;
  LO_EACH (s, statements) {
    nodes += nest->statements[s].node_count;
    if (!lo_domain_same(nest->facts, nest->statements[s].domain,
                        nest->statements[__builtin_ctzll(statements)].domain))
      return false;
  }
  return t->steps.rank > 1 && nodes * JAM <= MAX_JAMMED_NODES &&
         (t->p.policy.transforms & LO_TRANSFORM_BIT(JAM));
}

static bool is_border(const tiler *t, lo_statement_set statements) {
  lo_scope scope = {.statements = statements, .done = t->p.nest->loops[LO_SWEEP_LOOP].around};
  for (int d = 0; d < t->steps.rank; d++)
    if (lo_trips(&t->p, scope, LO_FIRST_GRID_LOOP + d) <= 1)
      return true;
  return false;
}

static bool stores_consecutively(const tiler *t, const lo_plan *kernel) {
  const lo_statement *last = &t->p.nest->statements[kernel->order[kernel->statement_count - 1]];
  const lo_node *store = lo_statement_store(last);
  int64_t stride = 0;
  return store->access->reference && store->when < 0 &&
         lo_has_constant_stride(t->p.nest, store->access, kernel->loop, &stride) &&
         stride == store->type->size;
}

/* In a tile, jammed rows share loads, and fetch several rows from memory at once. */
static lo_plan *plan_kernel(const tiler *t, lo_scope scope, bool tiled) {
  const lo_planner *p = &t->p;
  lo_plan kernel = {.statements = scope.statements, .loop = p->nest->loop_count - 1};
  lo_scope unjammed = scope;
  bool is_main = tiled && !is_border(t, scope.statements);
  if (is_main && suits_jamming(t, scope.statements)) {
    kernel.jams[kernel.jam_count++] = (lo_jam){LO_FIRST_GRID_LOOP, JAM};
    kernel.applied = LO_TRANSFORM_BIT(JAM);
    unjammed.done &= ~LO_LOOP_BIT(kernel.jams[0].loop);
  }
  kernel.graph = lo_active(p, p->graph, unjammed);
  lo_plan *made = (lo_plan *)lo_make_kernel(p, scope, kernel, LO_PRICE_PLANNED); /* just made */
  made->aligns = is_main && made->vector && !made->selection && stores_consecutively(t, made);
  return made;
}

/* NULL unless the sweep runs in vectors, or along a border. */
static const lo_plan *plan_sweep(const tiler *t, lo_statement_set statements, bool tiled) {
  const lo_planner *p = &t->p;
  int inner = p->nest->loop_count - 1;
  lo_scope scope = {.statements = statements, .done = p->nest->loops[inner - 1].around};
  lo_plan *kernel = plan_kernel(t, scope, tiled), *plan = kernel;
  if (!kernel->vector && !is_border(t, statements) && !p->policy.ignore_cost)
    return NULL;
  for (int loop = inner - 1; loop >= LO_SWEEP_LOOP; loop--) {
    scope.done &= ~LO_LOOP_BIT(loop);
    double trips = lo_trips(p, scope, loop);
    bool jammed = kernel->jam_count && kernel->jams[0].loop == loop;
    plan = jammed ? plan : lo_wrap(p, LO_PLAN_LOOP, loop, plan);
    plan->once |= !jammed && trips <= 1;
    plan->cost *= jammed ? trips / JAM : trips;
  }
  return plan;
}

static const lo_plan *plan_steps(const tiler *t, bool tiled) {
  const lo_plan *sweeps[LO_MAX_STATEMENTS];
  for (int w = 0; w < t->steps.sweep_count; w++)
    sweeps[w] = plan_sweep(t, t->steps.sweeps[w], tiled);
  lo_plan *plan = lo_wrap(&t->p, LO_PLAN_LOOP, LO_TIME_LOOP,
                          lo_sequence(&t->p, sweeps, t->steps.sweep_count, 0));
  if (plan)
    plan->cost *= t->p.trips[LO_TIME_LOOP];
  return plan;
}

static int64_t side_of_tile(const tiler *t, int d) {
  bool tiny = t->p.policy.ignore_cost;
  if (d < t->steps.rank - 1)
    return !d ? THICKNESS : tiny ? TINY_ROWS : VOLUME_ROWS;
  int points = (!d ? LINE_BYTES : d == 1 ? PLANE_ROW_BYTES : VOLUME_ROW_BYTES) / t->point_bytes;
  return tiny || points < TINY_ROW ? TINY_ROW : INT64_C(1) << ilogb(points);
}

static int64_t steps_in_tile(const tiler *t) {
  int64_t slope = t->steps.slopes[0] > 1 ? t->steps.slopes[0] : 2;
  return t->p.policy.ignore_cost ? TINY_STEPS : (t->steps.rank == 1 ? LINE_DRIFT : DRIFT) / slope;
}

static const lo_plan *plan_tiles(const tiler *t) {
  const lo_plan *plan = plan_steps(t, true);
  for (int d = 0; d < t->steps.rank; d++)
    plan = lo_in_blocks(&t->p, LO_FIRST_GRID_LOOP + d, side_of_tile(t, d), plan);
  lo_plan *tiled = lo_wrap(&t->p, LO_PLAN_BLOCKS, LO_TIME_LOOP, plan);
  if (tiled) {
    tiled->size = steps_in_tile(t);
    tiled->applied |= LO_TRANSFORM_BIT(TIME_TILE);
  }
  return tiled;
}

static const lo_plan *only_where(const tiler *t, const lo_poly *bound, const lo_plan *plan) {
  lo_plan *piece = lo_wrap(&t->p, LO_PLAN_PIECE, LO_TIME_LOOP, plan);
  piece->within = lo_domain_with(t->p.arena, (lo_domain){0}, bound);
  return piece;
}

/* Keep the tests and the stake of USUAL, which the copy without tiles stands for. */
static lo_choice tiled_if_large(const tiler *t, lo_choice usual) {
  const lo_plan *both[] = {only_where(t, lo_poly_scale(t->p.arena, t->excess, -1, -1), t->untiled),
                           only_where(t, t->excess, t->tiled)};
  usual.plan = lo_poly_is_constant(t->excess) ? t->tiled : lo_sequence(&t->p, both, 2, 0);
  return usual;
}

static void ask_for(const tiler *t, lo_size_tests *sizes, const lo_poly *value, int least) {
  const lo_poly *bound = lo_poly_scale(t->p.arena, value, 1, -least);
  if (bound && !lo_poly_is_constant(bound))
    *LO_APPEND(t->p.arena, sizes->trips.items, sizes->trips.count) = bound;
}

/* Both versions run in vectors, so only the time that the original waits for memory is at stake. */
static lo_choice only_if_large(const tiler *t) {
  const lo_nest_loop *time = &t->p.nest->loops[LO_TIME_LOOP];
  lo_choice choice = {.plan = t->tiled, .stake.ignore_cost = t->p.policy.ignore_cost};
  double points = t->p.trips[LO_TIME_LOOP], work = t->untiled->cost;
  for (int d = 0; d < t->steps.rank; d++)
    points *= t->p.trips[LO_FIRST_GRID_LOOP + d];
  double streaming = points * t->point_bytes * PASSES_IN_STEP / LO_MEMORY_BYTES_PER_CYCLE;
  lo_race race = {.new_nest = work};
  race.scalar[LO_TIME_LOOP] = race.vector[LO_TIME_LOOP] = lo_overlapped(work, streaming);
  choice.stake.usual = choice.stake.least = race;
  choice.gain = lo_gain(&race, 0);
  if (!t->p.policy.ignore_cost) {
    ask_for(t, &choice.sizes, t->excess, 0);
    ask_for(t, &choice.sizes, lo_poly_sub(t->p.arena, time->upper, time->lower), LEAST_STEPS - 1);
    ask_for(t, &choice.sizes, t->steps.extents[t->steps.rank - 1], LEAST_ROW);
  }
  return choice;
}

/* Whether the planner did no more than a copy without tiles will. */
static bool is_plain(const lo_planner *p, const lo_choice *usual) {
  const unsigned plain = LO_TRANSFORM_BIT(WIDEN) | LO_TRANSFORM_BIT(PREDICATE) |
                         LO_TRANSFORM_BIT(VERSION) | LO_TRANSFORM_BIT(REORDER) | p->nest->applied;
  return usual->plan ? !(usual->applied & ~plain) : usual->reason == LO_REASON_IN_GOOD_ORDER;
}

/* Steps that shift nothing are no stencil, but mostly the repetitions of a benchmark. */
static bool may_repay(const tiler *t) {
  const lo_planner *p = &t->p;
  int last = t->steps.rank - 1;
  return p->policy.ignore_cost ||
         (t->steps.slopes[0] && p->trips[LO_TIME_LOOP] >= LEAST_STEPS &&
          p->trips[LO_FIRST_GRID_LOOP + last] >= LEAST_ROW &&
          lo_domain_decide((lo_domain){0}, p->nest->facts, t->excess) != LO_NO);
}

static bool make_plans(tiler *t) {
  measure_point(t);
  t->excess = t->point_bytes ? excess_points(t) : NULL;
  t->untiled = t->excess && may_repay(t) ? plan_steps(t, false) : NULL;
  t->tiled = t->untiled ? plan_tiles(t) : NULL;
  return t->tiled != NULL;
}

lo_choice lo_add_time_tiles(const lo_planner *p, lo_choice usual) {
  lo_policy policy = p->policy;
  if (!(policy.transforms & LO_TRANSFORM_BIT(TIME_TILE)) ||
      !(policy.ignore_cost || is_plain(p, &usual)))
    return usual;
  tiler t = {.steps = lo_align_sweeps(p->nest, p->graph)};
  if (!t.steps.nest)
    return usual;
  const char *flaw = policy.checked ? lo_check_nest(t.steps.nest) : NULL;
  if (flaw)
    return (lo_choice){.reason = LO_REASON_PLAN_REJECTED, .flaw = flaw};
  lo_start_planner(&t.p, t.steps.nest, policy);
  if (!make_plans(&t))
    return usual;
  lo_choice choice =
      usual.plan && !policy.ignore_cost ? tiled_if_large(&t, usual) : only_if_large(&t);
  choice.nest = t.steps.nest;
  choice.storage = lo_assign_storage(&t.p, choice.plan);
  choice.applied = choice.plan->applied | p->nest->applied | LO_TRANSFORM_BIT(VERSION);
  bool pays = policy.ignore_cost || choice.gain >= LO_LEAST_GAIN;
  return pays && !(choice.applied & ~policy.transforms) ? choice : usual;
}
