/* Fills arrays.  Each has a flavour, usually that of the others, which favours some rare event:
   ties, zeros of both signs, a new extremum in each iteration, the limits of a type. */
#include "values.h"

#include <float.h>
#include <math.h>

#include "random.h"

typedef enum flavour {
  MIXED,
  SMALL,
  WHOLE,
  SPARSE,
  POSITIVE,
  NEGATIVE,
  ZERO,
  RUNS,
  ZEROS_AND_ABOVE,
  ZEROS_AND_BELOW,
  RISING,
  FALLING,
  HALVES,
  ANY_BITS, /* of an integer narrower than int */
  LIMITS,   /* likewise: both limits, signed and unsigned, and their neighbours */
  ONE_LIMIT,
  SIGNS, /* mostly 0, so that recurrences grow slowly */
  CALM   /* between 2 and 50, and a function of the subscript */
} flavour;

enum { STOP = 99, RARITY = 1000 };

static double special_value(bool single) {
  double huge = single ? FLT_MAX : DBL_MAX;
  double tiny = single ? FLT_MIN : DBL_MIN;
  const double values[] = {0.0, -0.0, INFINITY, -INFINITY, NAN, NAN, huge, -huge, tiny};
  return values[below(sizeof values / sizeof *values)];
}

/* Half way between integers, or next to where rounding changes its method. */
static double hard_to_round(bool single) {
  if (chance(85))
    return (double)(below(19) - 9) / 2;
  double edge = ldexp(chance(50) ? 1 : -1, (int)ONE_OF(-1, 22, 23, 24, 31, 32, 51, 52, 63));
  double towards = (double)ONE_OF(0, 1, 2) * edge;
  return single ? nextafterf((float)edge, (float)towards) : nextafter(edge, towards);
}

static double real_value(flavour kind, long position, bool single) {
  double value = (double)(int64_t)random_bits() * 0x1p-63;
  switch (kind) {
  case SMALL:
    return value / 8;
  case WHOLE:
    return (double)(below(7) - 3);
  case SIGNS:
    return (double)ONE_OF(0, 0, 0, 0, 1, -1);
  case SPARSE:
    return chance(50) ? 0 : value;
  case POSITIVE:
    return fabs(value) + 0.25;
  case NEGATIVE:
    return -fabs(value) - 0.25;
  case ZERO:
    return 0;
  case RUNS:
    return position / 19 % 2 ? fabs(value) : -fabs(value);
  case ZEROS_AND_ABOVE:
    return chance(30) ? copysign(0, value) : fabs(value);
  case ZEROS_AND_BELOW:
    return chance(30) ? copysign(0, value) : -fabs(value);
  case RISING:
    return floor((double)position / 3 + value) / 16;
  case FALLING:
    return floor((double)-position / 3 + value) / 16;
  case HALVES:
    return hard_to_round(single);
  default:
    return value * 1.5;
  }
}

static long limit(size_t size) {
  long sign = 1L << (8 * size - 1);
  return ONE_OF(0, -1, -1, sign, sign - 1);
}

static long whole_value(flavour kind, long position, lo_element element) {
  size_t size = lo_element_size(element);
  if (kind == ANY_BITS && size < sizeof(int))
    return (long)(random_bits() >> 40);
  if (kind == LIMITS && (size < sizeof(int) || chance(3)))
    return limit(size < sizeof(int) ? size : sizeof(int)) + ONE_OF(0, 0, 0, 1, -1);
  if (kind == HALVES)
    return below(16) - 2;
  double scale = size == 1                ? 100
                 : size == 2              ? 40
                 : element == LO_INT      ? 12
                 : element == LO_UNSIGNED ? 300
                                          : 1e12;
  return (long)(real_value(kind, position, false) * scale);
}

/* CELL gets REAL or WHOLE, whichever suits it. */
static void put(void *cell, lo_element element, double real, long whole) {
  size_t size = lo_element_size(element);
  if (element == LO_FLOAT)
    *(float *)cell = (float)real;
  else if (element == LO_DOUBLE)
    *(double *)cell = real;
  else if (size == 1)
    *(unsigned char *)cell = (unsigned char)whole;
  else if (size == 2)
    *(short *)cell = (short)whole;
  else if (size == 4)
    *(int *)cell = (int)whole;
  else
    *(long *)cell = whole;
}

/* SPECIALS of every RARITY reals are special values. */
static void fill(const lo_window *window, flavour kind, long specials) {
  lo_element element = window->array->element;
  long size = (long)lo_element_size(element);
  long indices = ONE_OF(2, LO_INDIRECT_LIMIT, LO_INDIRECT_LIMIT);
  long one_limit = limit(size == 1 ? 1 : 2);
  long position = (window->begin - window->origin) / size;
  bool single = element == LO_FLOAT;
  for (char *cell = window->begin; cell < window->begin + window->length; cell += size) {
    long calm = 2 + (long)((unsigned long)position * 11 % 49);
    if (element == LO_INDEX)
      put(cell, element, 0, below(indices));
    else if (kind == CALM)
      put(cell, element, (double)calm, calm);
    else if (element > LO_DOUBLE)
      put(cell, element, 0, kind == ONE_LIMIT ? one_limit : whole_value(kind, position, element));
    else if (specials && below(RARITY) < (position ? specials : RARITY / 4))
      put(cell, element, special_value(single), 0);
    else
      put(cell, element, real_value(kind, position, single), 0);
    position = (position + 1) % (1L << 20);
  }
}

static flavour any_flavour(lo_element element) {
  if (lo_element_size(element) < sizeof(int) && chance(60))
    return (flavour)ONE_OF(ANY_BITS, ANY_BITS, LIMITS, ONE_LIMIT);
  return (flavour)ONE_OF(MIXED, MIXED, MIXED, SMALL, WHOLE, WHOLE, SPARSE, POSITIVE, RUNS,
                         ZEROS_AND_ABOVE, ZEROS_AND_BELOW, RISING, FALLING, HALVES, LIMITS);
}

void lo_fill_windows(const lo_input *input) {
  flavour common = any_flavour(input->windows[0].array->element);
  long specials = input->special_values ? ONE_OF(3, 40, 40, 300) : 0;
  for (int w = 0; w < input->window_count; w++) {
    flavour kind = chance(input->watched ? 50 : 8) ? (flavour)(POSITIVE + below(3)) : common;
    if (input->exact)
      kind = (flavour)ONE_OF(WHOLE, WHOLE, WHOLE, SIGNS, SIGNS);
    fill(&input->windows[w], input->calm ? CALM : kind, specials);
  }
}

void lo_plant_stop(const lo_window *window, char *cell, const lo_kernel *kernel) {
  lo_element element = window->array->element;
  long size = (long)lo_element_size(element);
  if (element == LO_INDEX)
    return;
  long stop = kernel->endless ? 0 : ONE_OF(0, 0, STOP, STOP, STOP, -STOP);
  put(cell, element, stop == 0 && chance(50) ? -0.0 : (double)stop, stop);
  for (long count = ONE_OF(0, 1, 1, 2); count; count--) {
    char *near = cell + ONE_OF(1, 1, 2, 3, 7, -1, -2, -5) * size;
    if (near >= window->begin && near < window->begin + window->length)
      put(near, element, kernel->values == LO_ANY ? NAN : STOP, ONE_OF(0, STOP));
  }
}

double lo_factor(bool special) {
  if (special && chance(30))
    return chance(50) ? -0.0 : NAN;
  return real_value(chance(30) ? WHOLE : MIXED, 0, false);
}
