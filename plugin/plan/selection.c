/* Plan a loop that is a selection (loopopt/selection.h): a scan in vectors, and then the winning
   iterations in scalars. */
#include <math.h>

#include "cycles.h"

/* Finding the best lane, and then its count, is a chain of shuffles and comparisons. */
#define WINNER_CYCLES 45.0
/* From one step's keys to the next. */
#define STEP_LATENCY 4.0

/* So many vectors of keys, with those of their counts, hide that and still fit the registers. */
enum { KEY_VECTORS = 4 };

static bool has_places_to_itself(const lo_planner *p, const lo_plan *kernel) {
  for (int i = 0; i < kernel->graph.count; i++) {
    const lo_dependence *d = &kernel->graph.items[i];
    if (!lo_access_same(lo_end_of(p, d, false)->access, lo_end_of(p, d, true)->access))
      return false;
  }
  LO_EACH (s, kernel->statements) {
    const lo_access *access = lo_statement_store(&p->nest->statements[s])->access;
    if ((lo_access_loops(p->nest, access) & LO_LOOP_BIT(kernel->loop)) &&
        (access->reference || (p->users[access->array] & ~kernel->statements)))
      return false;
  }
  return true;
}

static int choose_lanes(const lo_planner *p, const lo_selection *s, const lo_body *scan) {
  int lanes = scan->vector_bytes / scan->narrowest, bytes = 0;
  for (int k = 0; k < s->key_count; k++)
    bytes += lo_count_type(p->nest->region, &s->keys[k])->size;
  while (lanes * bytes < KEY_VECTORS * scan->vector_bytes ||
         lanes * (int)sizeof(int32_t) < scan->vector_bytes)
    lanes *= 2;
  return lanes;
}

/* A candidate that is the same in all lanes would not be held in vectors. */
static bool varies(const lo_selection *s, const lo_spread *spreads) {
  for (const lo_key *key = s->keys; key < s->keys + s->key_count; key++)
    if (!spreads[key->load ? key->candidate : key->guard])
      return false;
  return true;
}

bool lo_plan_selection(const lo_planner *p, lo_scope scope, lo_plan *kernel, const lo_body *body,
                       lo_needs *needs) {
  if (!(p->policy.transforms & LO_TRANSFORM_BIT(EXTREMUM)) || kernel->loop < 0 ||
      kernel->jam_count || !has_places_to_itself(p, kernel))
    return false;
  for (int i = 1; i < body->count; i++)
    if (body->statements[i].domain.count != body->statements[0].domain.count)
      return false;
  const lo_selection *s = lo_find_selection(p->nest, body->statements, body->count, kernel->loop);
  if (!s)
    return false;
  lo_body scan = lo_body_of(p, kernel, lo_copy(p->arena, &s->scan, 1, sizeof s->scan), 1);
  scan.vector_bytes = p->nest->region->target.mixed_vector_bytes;
  if (!scan.vector_bytes || !scan.narrowest || !varies(s, scan.spreads[0]))
    return false;
  /* A new extremum is rare, so the source's branches are nearly free.  Each key needs two lanes. */
  if (scan.vector_bytes < 2 * s->key_count * scan.narrowest && !p->policy.ignore_cost)
    return false;
  lo_price scalar = kernel->price, *price = &kernel->price;
  kernel->selection = s;
  kernel->vector_bytes = scan.vector_bytes;
  kernel->lanes = choose_lanes(p, s, &scan);
  *needs = lo_price_kernel(p, scope, kernel, &scan, &(lo_shape){0}, LO_PRICE_PLANNED);
  price->work = scalar.work;
  price->latency = scalar.latency;
  price->whole_steps = !s->needs_last;
  price->vector_latency = STEP_LATENCY;
  price->combining = s->key_count * (WINNER_CYCLES + fmax(scalar.work, scalar.latency));
  kernel->unroll = price->unroll = price->stages = 1;
  kernel->single = *price;
  return true;
}
