/* Loops whose bounds move with an outer loop, or are cut off by a minimum or a maximum.

       for (i < n) for (k = max(0, i-r); k < min(n, i+r); k++)

   The domain has every such bound.  One pair of them is the window, which says how long the loop
   usually is, and stands for the others where only that matters.  If the window slides, the counter
   is made to count from its start: after an interchange, the loop over i is then still long. */
#include "lifter.h"

typedef struct window {
  const lo_poly *from, *to; /* bounds of the domain: counter - lower, and upper - counter */
  const lo_poly *span;
} window;

/* Whether SPAN has a parameter in common with the end of a loop around LOOP. */
static bool grows_with_the_nest(const lo_lifter *l, int loop, const lo_poly *span) {
  LO_EACH (outer, lo_nest_around(l->nest, l->nest->loops[loop].parent))
    for (int i = 0; l->nest->loops[outer].upper && i < span->count; i++)
      if (span->terms[i].monomial &&
          lo_poly_at(l->nest->loops[outer].upper, span->terms[i].monomial))
        return true;
  return false;
}

/* Best is a window of fixed length; then one that is likely to be short; then one that stays put.
 */
static int rank_of(const lo_lifter *l, int loop, window w) {
  return (lo_poly_loops(w.span) != 0) << 2 | grows_with_the_nest(l, loop, w.span) << 1 |
         (lo_poly_loops(w.from) != LO_LOOP_BIT(loop));
}

/* Its span is NULL if there is none. */
static window find_window(const lo_lifter *l, int loop) {
  lo_domain lower = l->loops[loop].lower_bounds, upper = l->loops[loop].upper_bounds;
  window best = {0};
  for (int i = 0; i < lower.count; i++)
    for (int j = 0; j < upper.count; j++) {
      window w = {lower.bounds[i], upper.bounds[j],
                  lo_poly_add(l->arena, lower.bounds[i], upper.bounds[j])};
      if (w.span && (!best.span || rank_of(l, loop, w) < rank_of(l, loop, best)))
        best = w;
    }
  return best;
}

bool lo_follow_windows(lo_lifter *l) {
  bool found = false;
  for (int loop = 1;
       (l->ways & LO_WAY_CHOICES) && l->region->transforms && loop < l->nest->loop_count; loop++) {
    window w = find_window(l, loop);
    if (l->loops[loop].shift || !w.span || lo_poly_loops(w.span) ||
        lo_poly_loops(w.from) == LO_LOOP_BIT(loop))
      continue;
    const lo_poly *lower =
        lo_poly_sub(l->arena, lo_poly_symbol(l->arena, LO_COUNTER(loop)), w.from);
    l->loops[loop].shift = lo_poly_sub(l->arena, lower, lo_poly_invariant_part(l->arena, lower));
    l->tried |= LO_WAY_CHOICES;
    found = true;
  }
  return found;
}

/* Whether BOUND ends the last of some blocks, as n does in  k < min(32*block + 32, n). */
static bool ends_blocks(const lo_lifter *l, int loop, const lo_poly *bound) {
  LO_EACH (outer, lo_nest_around(l->nest, l->nest->loops[loop].parent))
    if (lo_poly_at(bound, LO_COUNTER(outer)) < -1)
      return true;
  return false;
}

void lo_loosen_bounds(lo_lifter *l, int loop) {
  lo_nest_loop *model = &l->nest->loops[loop];
  model->clipped = lo_has_choices(model->lower) || lo_has_choices(model->upper);
  if (!model->clipped)
    return;
  l->used |= LO_WAY_CHOICES;
  window w = find_window(l, loop);
  if (!w.span) {
    lo_refuse(l, LO_REASON_UNKNOWN_TRIP_COUNT, loop);
    return;
  }
  /* There may be less than one block, which the test of the sizes must be able to see. */
  lo_domain upper = l->loops[loop].upper_bounds;
  for (int j = 0; lo_poly_is_constant(w.span) && j < upper.count; j++)
    if (upper.bounds[j] != w.to && ends_blocks(l, loop, upper.bounds[j])) {
      w.to = upper.bounds[j];
      model->most_trips = lo_poly_at(w.span, 0) + 1;
    }
  const lo_poly *counter = lo_poly_symbol(l->arena, LO_COUNTER(loop));
  model->lower = lo_poly_sub(l->arena, counter, w.from);
  model->upper = lo_poly_add(l->arena, counter, w.to);
}
