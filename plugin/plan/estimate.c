/* The cycles of a loop, a plan and the original at given sizes, from the prices of their kernels.
 */
#include <math.h>

#include "cycles.h"

#define STEP_LATENCY 4.0
#define RELOAD_LATENCY 8.0
/* Finding the pointers of a row of a register block. */
#define ROW_CYCLES 2.0
/* A long body takes room and time to compile, and the errors in its price add up. */
#define LEAST_GAIN_OF_LONG_BODY (4.0 / 3)

/* One of ITERATIONS in a row, whose recurrence takes LATENCY. */
static double iteration(double work, double traffic, double latency, double iterations) {
  double busy = lo_overlapped(work, traffic),
         waiting = latency * fmin(iterations / LO_WINDOW_ITERATIONS, 1);
  /* Other work fits almost whole into the gaps of a recurrence. */
  return waiting > busy ? waiting + busy * busy / waiting / 4 : lo_overlapped(busy, waiting);
}

static double stage(const lo_price *price, double steps, double work, double traffic) {
  return steps ? price->entry + price->combining +
                     steps * iteration(work, traffic, price->vector_latency, steps)
               : 0;
}

static double one_run(const lo_price *price, bool vector, double trips, bool exact,
                      double traffic) {
  double cycles = trips > 1 ? LO_LOOP_CYCLES : 0;
  if (vector && price->whole_steps && trips >= price->lanes) {
    trips = ceil(trips / price->lanes) * price->lanes;
    exact = true;
  }
  if (vector && price->lanes > 1) {
    /* Where the length is a guess, half a vector's worth of iterations is left over. */
    double over = exact ? fmod(trips, price->lanes) : fmin(trips, (price->lanes - 1) / 2.0);
    double steps = (trips - over) / price->lanes,
           unrolled = price->unroll > 1 ? floor(steps / price->unroll) : 0;
    cycles += stage(price, unrolled, price->vector_work * price->unroll,
                    traffic * price->lanes * price->unroll);
    cycles +=
        stage(price, steps - unrolled * price->unroll, price->vector_work, traffic * price->lanes);
    for (int halved = 1; halved < price->stages; halved++) {
      int lanes = price->lanes >> halved;
      double taken = exact ? floor(over / lanes) : fmin(over / lanes, 0.5);
      cycles += taken * stage(price, 1, price->vector_work, traffic * lanes);
      over -= taken * lanes;
    }
    cycles += LO_STAGE_CYCLES * (price->stages + (price->unroll > 1));
    trips = over;
  }
  return cycles + fmin(trips, 1) * price->entry +
         trips * iteration(price->work, traffic, price->latency, trips);
}

double lo_loop_cycles(const lo_price *price, bool vector, double trips, bool exact, bool cached) {
  double traffic = cached ? 0 : price->traffic;
  if (price->strip && trips > price->strip)
    return trips / price->strip * one_run(price, vector, price->strip, true, traffic);
  return one_run(price, vector, trips, exact, traffic);
}

lo_sizes lo_usual_sizes(const lo_planner *p) {
  lo_sizes sizes = {0};
  for (int loop = 0; loop < p->nest->loop_count; loop++) {
    sizes.trips[loop] = p->trips[loop];
    sizes.exact |= lo_has_constant_trips(p, loop) ? LO_LOOP_BIT(loop) : 0;
  }
  return sizes;
}

static bool is_cached(const lo_nest *nest, const lo_sizes *sizes, int innermost, int loop) {
  return sizes->trips[loop] <= LO_CACHED_LINES ||
         (lo_nest_around(nest, innermost) & sizes->short_loops);
}

/* How many copies in a row add to one real, which the next run of the loop then waits for. */
static int chained_copies(const lo_nest *nest, const lo_plan *kernel) {
  if (!kernel->jam_count || !kernel->vector)
    return 0;
  lo_jam last = kernel->jams[kernel->jam_count - 1];
  const lo_node *store =
      lo_statement_store(&nest->statements[kernel->order[kernel->statement_count - 1]]);
  return store->type->kind == LO_TYPE_REAL &&
                 !(lo_access_loops(nest, store->access) & LO_LOOP_BIT(last.loop))
             ? last.factor
             : 0;
}

/* How many steps of SIZE cover LOOP. */
static double steps_in(const lo_sizes *sizes, int loop, double size) {
  double trips = sizes->trips[loop];
  return sizes->exact & LO_LOOP_BIT(loop) ? ceil(trips / size) : (trips + (size - 1) / 2) / size;
}

static double step_cycles(lo_step_price price, double passes, double terms) {
  return passes * price.entry + terms * price.term;
}

/* As the emitter covers the columns of a step's rows, in PASSES over TERMS in all. */
static double column_cycles(const lo_plan *kernel, const lo_sizes *sizes, double passes,
                            double terms) {
  const lo_register_block *block = kernel->block;
  double wide = step_cycles(block->wide, passes, terms);
  if (block->column_loop < 0)
    return wide;
  double columns = sizes->trips[block->column_loop], size = block->vectors * kernel->lanes;
  double single = step_cycles(block->single, passes, terms), over = fmod(columns, size);
  if (columns * kernel->vector_bytes < kernel->lanes * LO_LEAST_VECTOR_BYTES)
    return columns * step_cycles(block->scalar, passes, terms);
  if (columns < kernel->lanes)
    return fmin(wide, 2 * single);
  if (!(sizes->exact & LO_LOOP_BIT(block->column_loop)))
    return steps_in(sizes, block->column_loop, size) * wide;
  return floor(columns / size) * wide + (over > kernel->lanes ? wide : over > 0 ? single : 0);
}

double lo_block_cycles(const lo_plan *kernel, const lo_sizes *sizes) {
  const lo_register_block *block = kernel->block;
  double terms = 1;
  LO_EACH (loop, block->sums)
    terms *= sizes->trips[loop];
  if (terms <= 0)
    return LO_LOOP_CYCLES;
  double passes = block->depth ? ceil(terms / block->depth) : 1;
  double restarts = terms / sizes->trips[kernel->loop] * LO_LOOP_CYCLES;
  double tiles = block->width ? ceil(sizes->trips[block->column_loop] / block->width) : 1;
  double each = tiles * (passes * ROW_CYCLES * block->rows + terms * block->staging) +
                column_cycles(kernel, sizes, passes, terms + restarts / block->wide.term);
  return LO_PIECE_CYCLES +
         each * (block->row_loop < 0 ? 1 : steps_in(sizes, block->row_loop, block->rows));
}

/* Full blocks of the jammed loops run all the copies, and the rest one at a time. */
static double kernel_cycles(const lo_nest *nest, const lo_plan *kernel, const lo_sizes *sizes) {
  if (kernel->block)
    return lo_block_cycles(kernel, sizes);
  if (kernel->loop < 0)
    return lo_loop_cycles(&kernel->price, false, 1, true, true);
  double all = 1, blocks = 1, covered = 1, trips = kernel->once ? 1 : sizes->trips[kernel->loop];
  for (int j = 0; j < kernel->jam_count; j++) {
    lo_jam jam = kernel->jams[j];
    double count = sizes->trips[jam.loop];
    double full = sizes->exact & LO_LOOP_BIT(jam.loop)
                      ? floor(count / jam.factor)
                      : fmax(count - (jam.factor - 1) / 2.0, 0) / jam.factor;
    all *= count;
    blocks *= full;
    covered *= full * jam.factor;
  }
  bool exact = (sizes->exact & LO_LOOP_BIT(kernel->loop)) && !kernel->ragged;
  bool cached = is_cached(nest, sizes, nest->statements[kernel->order[0]].loop, kernel->loop);
  double around = kernel->jam_count ? LO_LOOP_CYCLES : 0;
  int chain = chained_copies(nest, kernel);
  double block = around + lo_loop_cycles(&kernel->price, kernel->vector, trips, exact, cached);
  double single = around + lo_loop_cycles(&kernel->single, kernel->vector, trips, exact, cached);
  if (chain) {
    block = fmax(block, chain * STEP_LATENCY + RELOAD_LATENCY);
    single = fmax(single, STEP_LATENCY + RELOAD_LATENCY);
  }
  return blocks * block + (all - covered) * single;
}

/* On average a row has half a block's worth of counts in the fringe. */
static void take_side(const lo_plan *plan, lo_sizes *sizes) {
  double *trips = &sizes->trips[plan->cut_loop];
  double fringe = fmin(*trips, (double)(plan->size - 1) / 2);
  *trips = plan->kind == LO_PLAN_CORE ? *trips - fringe : fringe;
  sizes->exact &= ~LO_LOOP_BIT(plan->cut_loop);
}

/* NOLINTNEXTLINE(misc-no-recursion): as deep as the plan, a few times the depth of the nest */
double lo_plan_cycles(const lo_nest *nest, const lo_plan *plan, const lo_sizes *sizes) {
  if (plan->kind == LO_PLAN_KERNEL)
    return kernel_cycles(nest, plan, sizes);
  lo_sizes inside = *sizes;
  double one_in = plan->kind == LO_PLAN_PIECE ? fmax((double)plan->size, 1) : 1; /* runs */
  if (plan->kind == LO_PLAN_PIECE) {
    inside.trips[plan->loop] = plan->shares ? sizes->trips[plan->loop] * one_in / plan->shares : 1;
    inside.exact &= ~LO_LOOP_BIT(plan->loop);
  }
  if (plan->cut)
    take_side(plan, &inside);
  double cycles = 0;
  for (int c = 0; c < plan->child_count; c++)
    cycles += lo_plan_cycles(nest, plan->children[c], &inside);
  switch (plan->kind) {
  case LO_PLAN_LOOP:
    return LO_LOOP_CYCLES + (cycles + 1) * (plan->once ? 1 : sizes->trips[plan->loop]);
  case LO_PLAN_BLOCKS:
  case LO_PLAN_PIECE:
    return (cycles + LO_PIECE_CYCLES) / one_in;
  default:
    return cycles;
  }
}

static double test_cycles(const lo_nest *nest, const lo_sizes *sizes) {
  double cycles =
      LO_CALL_CYCLES + LO_ASSUMPTION_CYCLES * (nest->assumptions.count + nest->parameter_count);
  for (int a = 0; a < nest->array_count; a++)
    for (int b = 0; b <= a; b++)
      cycles += lo_is_tested_apart(nest, a, b) ? LO_OVERLAP_CYCLES : 0;
  for (int a = 0; a < nest->array_count; a++)
    if (nest->arrays[a].indexing_count)
      cycles += nest->arrays[a].indexing_count *
                (LO_CALL_CYCLES +
                 sizes->trips[0] * LO_INDEX_BYTE_CYCLES / nest->region->target.mixed_vector_bytes);
  return cycles;
}

lo_race lo_run_race(const lo_original *original, const lo_choice *choice, const lo_sizes *sizes) {
  const lo_nest *nest = original->nest;
  lo_sizes rolled = *sizes;
  lo_race race = {0};
  for (int loop = 0; loop < nest->loop_count; loop++) {
    bool innermost = original->innermost >> loop & 1;
    double runs = 1, trips = innermost ? sizes->trips[loop] : 1;
    LO_EACH (outer, nest->loops[loop].around & ~(innermost ? LO_LOOP_BIT(loop) : 0))
      runs *= sizes->trips[outer];
    bool exact = !innermost || (sizes->exact >> loop & 1),
         cached = is_cached(nest, sizes, loop, loop);
    double scalar = lo_loop_cycles(&original->prices[loop], false, trips, exact, cached);
    race.scalar[loop] = runs * (scalar + !innermost);
    double vector = lo_loop_cycles(&original->prices[loop], innermost, trips, exact, cached);
    if ((original->unrolled >> loop & 1) && original->prices[loop].lanes > 1 && trips > 1)
      vector -= LO_LOOP_CYCLES + LO_STAGE_CYCLES * original->prices[loop].stages;
    race.vector[loop] = fmin(race.scalar[loop], runs * (vector + !innermost));
    rolled.trips[loop] *= choice->nest->loops[loop].rolled ? choice->nest->loops[loop].rolled : 1;
    if (choice->nest->loops[loop].joined) {
      int parent = nest->loops[loop].parent;
      rolled.trips[loop] *= rolled.trips[parent];
      rolled.trips[parent] = 1;
      rolled.exact &= sizes->exact >> parent & 1 ? ~(lo_loop_set)0 : ~LO_LOOP_BIT(loop);
    }
  }
  race.new_nest =
      test_cycles(choice->nest, sizes) + lo_plan_cycles(choice->nest, choice->plan, &rolled);
  return race;
}

double lo_gain(const lo_race *race, lo_loop_set vectorized) {
  double original = 0;
  for (int loop = 0; loop < LO_MAX_LOOPS; loop++)
    original += vectorized >> loop & 1 ? race->vector[loop] : race->scalar[loop];
  return original / race->new_nest;
}

double lo_least_gain(const lo_stake *stake) {
  return stake->has_long_body ? LEAST_GAIN_OF_LONG_BODY : LO_LEAST_GAIN;
}

bool lo_still_gains(const lo_stake *stake, lo_loop_set vectorized) {
  if (vectorized & stake->stay_scalar)
    return false;
  return stake->ignore_cost || (lo_gain(&stake->usual, vectorized) >= lo_least_gain(stake) &&
                                lo_gain(&stake->least, vectorized) >= 1);
}
