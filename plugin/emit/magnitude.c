/* Bound the numbers that a new nest computes, given bounds on its parameters.

   The magnitude of a polynomial is its value with all signs made positive, which also bounds each
   partial sum and product.  A loop's symbol is no larger than its bounds, in which only outer
   symbols appear, so one walk down the schedule bounds them all.  The offsets and tests of the
   statements are then bounded with the greatest magnitude that each counter has anywhere. */
#include "magnitude.h"

#include <math.h>

/* The code adds or subtracts two polynomials at most, as in the length of a range. */
enum { SUMMANDS = 2 };
/* A counter goes past its bound by one step, of eight vectors of bytes at most. */
enum { LONGEST_STEP = 8 * LO_MOST_VECTOR_BYTES };
/* For the rounding of the magnitudes themselves. */
#define ROUNDING (1 + 1e-9)

typedef struct sizer {
  const lo_schedule *schedule;
  double here[LO_SYMBOL_COUNT], anywhere[LO_SYMBOL_COUNT]; /* the magnitude of each symbol */
  double greatest;                                         /* of all polynomials so far */
} sizer;

static double magnitude(const lo_poly *poly, const double *sizes) {
  double sum = 0;
  for (int i = 0; poly && i < poly->count; i++) {
    double product = fabs((double)poly->terms[i].coefficient);
    for (lo_monomial m = poly->terms[i].monomial; m; m >>= 8)
      product *= sizes[m & 0xff];
    sum += product;
  }
  return sum;
}

static void note_counter(sizer *s, int symbol, double size) {
  s->anywhere[symbol] = fmax(s->anywhere[symbol], size + LONGEST_STEP);
}

/* A bound is divided by the coefficient of STEP's symbol, after that has been added to round up. */
static void size_symbol(sizer *s, const lo_step *step) {
  double size = 0;
  s->here[step->symbol] = 1;
  for (int i = 0; i < step->bounds.count; i++) {
    const lo_poly *bound = step->bounds.bounds[i];
    double dividend = magnitude(bound, s->here);
    s->greatest = fmax(s->greatest, dividend + LONGEST_STEP);
    size = fmax(size, dividend / fabs((double)lo_poly_at(bound, step->symbol)));
  }
  s->here[step->symbol] = size;
  if (step->symbol < LO_BLOCK_SYMBOL(0)) {
    note_counter(s, step->symbol, size);
    return;
  }
  lo_blocking blocking = s->schedule->blockings[step->symbol - LO_BLOCK_SYMBOL(0)];
  note_counter(s, LO_COUNTER(blocking.loop), (size + 1) * (double)blocking.size);
}

/* NOLINTNEXTLINE(misc-no-recursion): as deep as the schedule, which the validator limits */
static void size_step(sizer *s, const lo_step *step) {
  if (step->symbol)
    size_symbol(s, step);
  for (int i = 0; !step->symbol && i < step->bounds.count; i++)
    s->greatest = fmax(s->greatest, magnitude(step->bounds.bounds[i], s->here));
  for (int c = 0; c < step->child_count; c++)
    size_step(s, step->children[c]);
}

bool lo_cannot_overflow(const lo_nest *nest, const lo_schedule *schedule, lo_poly_list polys,
                        const double *limits) {
  sizer s = {.schedule = schedule};
  for (int p = 0; p < nest->parameter_count; p++)
    s.here[LO_FIRST_PARAMETER + p] = s.anywhere[LO_FIRST_PARAMETER + p] = limits[p];
  /* The test itself goes over some of the source's loops. */
  for (int loop = 0; loop < nest->loop_count; loop++)
    note_counter(&s, LO_COUNTER(loop),
                 fmax(magnitude(nest->loops[loop].lower, s.anywhere),
                      magnitude(nest->loops[loop].upper, s.anywhere)));
  if (schedule)
    size_step(&s, schedule->root);
  for (int i = 0; i < polys.count; i++)
    s.greatest = fmax(s.greatest, magnitude(polys.items[i], s.anywhere));
  return s.greatest * SUMMANDS * ROUNDING < ldexp(1, nest->region->index_type->bits - 1);
}
