/* Sets of affine bounds.  Counters are projected out by Fourier and Motzkin's method, which may
   leave a larger set than the exact one; that costs only an empty run of an inner loop. */
#include <stdlib.h>

#include "scanner.h"

enum { MAX_PROJECTED_BOUNDS = 48 };

const lo_poly *lo_opposite(const lo_scanner *s, const lo_poly *bound) {
  return lo_poly_scale(s->arena, bound, -1, -1);
}

lo_domain lo_bounded(const lo_scanner *s, lo_domain domain, const lo_poly *bound) {
  int64_t divisor = 0;
  for (int i = 0; bound && i < bound->count; i++)
    if (bound->terms[i].monomial)
      divisor = lo_gcd(divisor, llabs(bound->terms[i].coefficient));
  if (!bound || (!divisor && lo_poly_at(bound, 0) >= 0))
    return domain;
  if (divisor > 1) {
    int64_t constant = lo_poly_at(bound, 0);
    bound = lo_poly_divide(s->arena, lo_poly_scale(s->arena, bound, 1, -constant), divisor);
    bound = lo_poly_scale(s->arena, bound, 1, lo_floor_divide(constant, divisor));
  }
  return lo_domain_with(s->arena, domain, bound);
}

static bool is_listed(lo_domain domain, const lo_poly *bound) {
  int64_t gap = 0;
  for (int i = 0; i < domain.count; i++)
    if (lo_poly_gap(bound, domain.bounds[i], &gap) && gap >= 0)
      return true;
  return false;
}

bool lo_implied(const lo_scanner *s, lo_domain a, lo_domain b, const lo_poly *bound) {
  if (is_listed(a, bound) || is_listed(b, bound))
    return true;
  lo_system system;
  lo_system_start(&system);
  lo_system_row(&system, -1, false);
  lo_system_add(&system, bound, 0, -1);
  lo_system_add_domain(&system, a, 0);
  lo_system_add_domain(&system, b, 0);
  lo_system_add_domain(&system, s->facts, 0);
  return lo_system_solve(&system) == LO_NO;
}

/* The later bounds are the derived ones, and are the first to go. */
lo_domain lo_essential(const lo_scanner *s, lo_domain known, lo_domain bounds) {
  lo_domain kept = {LO_NEW(s->arena, const lo_poly *, bounds.count), bounds.count};
  for (int i = 0; i < bounds.count; i++)
    kept.bounds[i] = bounds.bounds[i];
  for (int i = kept.count - 1; i >= 0; i--) {
    const lo_poly *bound = kept.bounds[i];
    kept.bounds[i] = kept.bounds[--kept.count];
    if (!lo_implied(s, known, kept, bound))
      kept.bounds[kept.count++] = bound;
  }
  return kept;
}

static lo_domain eliminate(const lo_scanner *s, lo_domain domain, int symbol) {
  lo_domain result = {LO_NEW(s->arena, const lo_poly *, domain.count), 0};
  for (int i = 0; i < domain.count; i++)
    if (!lo_poly_at(domain.bounds[i], symbol))
      result.bounds[result.count++] = domain.bounds[i];
  for (int l = 0; l < domain.count; l++) {
    int64_t rise = lo_poly_at(domain.bounds[l], symbol);
    for (int u = 0; rise > 0 && u < domain.count && result.count < MAX_PROJECTED_BOUNDS; u++) {
      int64_t fall = -lo_poly_at(domain.bounds[u], symbol);
      if (fall > 0)
        result =
            lo_bounded(s, result,
                       lo_poly_add(s->arena, lo_poly_scale(s->arena, domain.bounds[l], fall, 0),
                                   lo_poly_scale(s->arena, domain.bounds[u], rise, 0)));
    }
  }
  return result;
}

lo_domain lo_project(const lo_scanner *s, lo_domain domain, lo_loop_set loops) {
  for (int loop = s->nest->loop_count - 1; loop >= 0; loop--)
    if (loops & LO_LOOP_BIT(loop))
      domain = eliminate(s, domain, LO_COUNTER(loop));
  return domain;
}

const lo_poly *lo_worst_in_block(const lo_scanner *s, const lo_poly *bound, int loop,
                                 int64_t size) {
  int64_t slope = lo_poly_at(bound, LO_COUNTER(loop));
  if (!slope)
    return bound;
  int block = LO_BLOCK_SYMBOL(lo_find_blocking(&s->schedule, loop, size));
  return lo_poly_substitute(
      s->arena, bound, LO_COUNTER(loop),
      lo_poly_scale(s->arena, lo_poly_symbol(s->arena, block), size, slope < 0 ? size - 1 : 0));
}
