/* Price the jammed rows of a skewed loop as the lanes of vectors, and choose that if it is cheaper
   than their copies in scalars.  A step is held up by its instructions, among them the shuffles
   that move values between lanes and rows, or by the chain from one step to the next. */
#include "wavefront.h"

#include <math.h>

#include "cycles.h"
#include "loopopt/wavefront.h"

/* Of moving each lane to its neighbour, in wide vectors and in those of the least size. */
#define SHIFT_LATENCY 5.0
#define NARROW_SHIFT_LATENCY 1.5
#define SHUFFLES_IN_SHIFT 2
#define SHUFFLE_CYCLES 0.5 /* within halves, or of whole ones */
/* For each lane, in filling a link before the loop or emptying one after it. */
#define LINK_CYCLES 1.0
/* Of the latency of an iteration at the end of a row, since such short rows overlap. */
#define END_SHARE 0.6
/* The compiler makes one instruction of many a comparison and its choice. */
#define LOGIC_SHARE 0.5

enum { WIDEST_BYTES = 32, TIMED_STEPS = 24 };

typedef struct pricer {
  const lo_planner *p;
  const lo_plan *kernel;
  const lo_wavefront *wave;
  const lo_vector_cycles *cycles;
  int lanes, vector_bytes;
} pricer;

static double vectors_of(const pricer *w, const lo_type *type) {
  return (double)w->lanes * fmax(type->size, w->wave->narrowest) / w->vector_bytes;
}

/* Of so many vectors, only one is shuffled in a shift. */
static double groups_of(const pricer *w) {
  return (double)w->lanes * w->wave->narrowest / w->vector_bytes;
}

static double access_cycles(const pricer *w, const lo_wave_access *access) {
  const lo_type *type = access->node->type;
  bool store = access->node->op == LO_OP_STORE;
  double vectors = vectors_of(w, type), plain = store ? LO_STORE_CYCLES : LO_LOAD_CYCLES;
  if (access->temporary || !access->moves || (access->link.access >= 0 && !access->link.lanes))
    return 0;
  if (access->link.access >= 0)
    return plain + (store ? w->cycles->extract
                          : vectors / groups_of(w) * SHUFFLES_IN_SHIFT * SHUFFLE_CYCLES);
  if (access->direction)
    return vectors * (plain + log2(w->lanes / vectors) * SHUFFLE_CYCLES);
  return w->lanes * (plain + w->cycles->insert);
}

static double operation_cycles(const pricer *w, const lo_node *node) {
  double each = node->op == LO_OP_SELECT ? w->cycles->select : lo_node_cycles(node);
  if (node->op == LO_OP_MUL && node->type->kind == LO_TYPE_INTEGER)
    each = w->cycles->multiply[__builtin_ctz((unsigned)node->type->size)];
  each += node->when >= 0 && !node->access ? w->cycles->select : 0;
  return each * vectors_of(w, node->type) * (node->type->kind == LO_TYPE_BOOLEAN ? LOGIC_SHARE : 1);
}

static double step_work(const pricer *w) {
  double arithmetic = 0, moving = 0;
  LO_EACH (s, w->kernel->statements)
    for (int n = 0; n < w->p->nest->statements[s].node_count; n++)
      arithmetic += operation_cycles(w, &w->p->nest->statements[s].nodes[n]);
  for (int a = 0; a < w->wave->count; a++)
    moving += access_cycles(w, &w->wave->accesses[a]);
  return lo_overlapped(arithmetic, moving);
}

/* For each load, the cycles until the store of its statement. */
static const double *path_latencies(const pricer *w) {
  double *paths = LO_NEW(w->p->arena, double, w->wave->count);
  for (int a = 0; a < w->wave->count; a++) {
    const lo_wave_access *access = &w->wave->accesses[a];
    const lo_statement *statement = &w->p->nest->statements[w->kernel->order[access->position]];
    paths[a] = lo_path_latency(w->p, statement, access->number);
  }
  return paths;
}

/* Time some steps as if only their results held them up, and see how fast the last half go. */
static double step_latency(const pricer *w) {
  int count = w->wave->count;
  const double *paths = path_latencies(w);
  double *ready = LO_NEW(w->p->arena, double, TIMED_STEPS *count), slowest = 0, stored = 0;
  double shift = w->vector_bytes > LO_LEAST_VECTOR_BYTES ? SHIFT_LATENCY : NARROW_SHIFT_LATENCY;
  shift /= groups_of(w);
  for (int at = 0; at < TIMED_STEPS * count; at++) {
    const lo_wave_access *access = &w->wave->accesses[at % count];
    int step = at / count - access->link.steps;
    if (access->node->op == LO_OP_STORE) {
      ready[at] = stored;
      stored = 0;
      continue;
    }
    if (access->link.access >= 0 && step >= 0)
      ready[at] = ready[step * count + access->link.access] + (access->link.lanes ? shift : 0);
    stored = fmax(stored, ready[at] + paths[at % count]);
  }
  for (int a = 0; a < count; a++)
    slowest = fmax(slowest,
                   ready[(TIMED_STEPS - 1) * count + a] - ready[(TIMED_STEPS / 2 - 1) * count + a]);
  return slowest / (TIMED_STEPS / 2.0);
}

static lo_price price_in_lanes(const pricer *w) {
  lo_price price = w->kernel->price;
  for (int a = 0; a < w->wave->count; a++)
    price.entry += LINK_CYCLES * w->lanes * w->wave->accesses[a].link.steps;
  /* About half a vector of steps is left to the copies in scalars. */
  price.entry += price.work * w->vector_bytes / w->wave->narrowest / 2;
  price.work = step_work(w) + LO_COUNTING_CYCLES;
  price.latency = step_latency(w);
  return price;
}

static bool has_conditional_arithmetic(const lo_nest *nest, lo_statement_set statements) {
  LO_EACH (s, statements)
    for (int n = 0; n < nest->statements[s].node_count; n++) {
      const lo_node *node = &nest->statements[s].nodes[n];
      if (node->op != LO_OP_NONE && !node->access && node->when >= 0)
        return true;
    }
  return false;
}

static bool has_skewed_rows(const lo_nest *nest, const lo_plan *kernel) {
  return !kernel->vector && kernel->jam_count == 1 && nest->loops[kernel->loop].skew &&
         kernel->jams[0].loop == nest->loops[kernel->loop].parent;
}

static void set_price(const lo_planner *p, lo_plan *kernel, lo_price price) {
  double trips = p->trips[kernel->loop];
  kernel->cost *= lo_loop_cycles(&price, false, trips, false, false) /
                  lo_loop_cycles(&kernel->price, false, trips, false, false);
  kernel->price = price;
}

/* The triangles at the two ends of a block run a row at a time, in place of whole steps. */
static void price_ends(const lo_planner *p, lo_plan *kernel) {
  int rows = kernel->jams[0].factor, steps = p->nest->loops[kernel->loop].skew * (rows - 1);
  lo_price price = kernel->price;
  price.entry += steps * rows * fmax(kernel->single.work, END_SHARE * kernel->single.latency);
  price.entry -= steps * price.work;
  set_price(p, kernel, price);
}

static void try_lanes(const lo_planner *p, lo_plan *kernel) {
  const lo_nest *nest = p->nest;
  unsigned applied = LO_TRANSFORM_BIT(WIDEN);
  applied |= has_conditional_arithmetic(nest, kernel->statements) ? LO_TRANSFORM_BIT(PREDICATE) : 0;
  pricer w = {p, kernel, lo_find_wavefront(nest, kernel->statements, kernel->loop, kernel->graph),
              lo_vector_cycles_of(&nest->region->target), .lanes = kernel->jams[0].factor};
  if (!w.wave || (applied & ~p->policy.transforms) || (w.lanes & (w.lanes - 1)))
    return;
  w.vector_bytes = (int)fmin(fmin(nest->region->target.mixed_vector_bytes, WIDEST_BYTES),
                             w.lanes * w.wave->narrowest);
  if (w.vector_bytes < LO_LEAST_VECTOR_BYTES)
    return;
  lo_plan in_lanes = *kernel;
  set_price(p, &in_lanes, price_in_lanes(&w));
  if (in_lanes.cost >= kernel->cost && !p->policy.ignore_cost)
    return;
  in_lanes.cost = fmin(in_lanes.cost, kernel->cost);
  in_lanes.wavefront = true;
  in_lanes.vector_bytes = w.vector_bytes;
  in_lanes.applied |= applied;
  *kernel = in_lanes;
}

void lo_plan_wavefront(const lo_planner *p, lo_plan *kernel) {
  if (!has_skewed_rows(p->nest, kernel))
    return;
  try_lanes(p, kernel);
  price_ends(p, kernel);
}
