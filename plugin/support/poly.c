#include "loopopt/poly.h"

#include <stdlib.h>

enum { MAX_TERMS = 48, MAX_DEGREE = 8, SYMBOL_BITS = 8, SYMBOL_MASK = 0xff };

/* A sum of terms being collected. */
typedef struct sum {
  lo_term terms[MAX_TERMS];
  int count;
  bool failed;
} sum;

static void start(sum *s) {
  s->count = 0;
  s->failed = false;
}

static void collect(sum *s, lo_monomial monomial, int64_t a, int64_t b) {
  int64_t product = 0;
  s->failed |= __builtin_mul_overflow(a, b, &product);
  int at = 0;
  while (at < s->count && s->terms[at].monomial < monomial)
    at++;
  if (at < s->count && s->terms[at].monomial == monomial) {
    int64_t *coefficient = &s->terms[at].coefficient;
    s->failed |= __builtin_add_overflow(*coefficient, product, coefficient);
  } else if (s->count == MAX_TERMS) {
    s->failed = true;
  } else {
    for (int i = s->count++; i > at; i--)
      s->terms[i] = s->terms[i - 1];
    s->terms[at] = (lo_term){monomial, product};
  }
}

static void collect_all(sum *s, const lo_poly *a, int64_t factor) {
  s->failed |= !a;
  for (int i = 0; a && i < a->count; i++)
    collect(s, a->terms[i].monomial, a->terms[i].coefficient, factor);
}

static const lo_poly *finish(lo_arena *arena, sum *s) {
  int kept = 0;
  for (int i = 0; i < s->count; i++) {
    s->failed |= s->terms[i].coefficient == INT64_MIN;
    if (s->terms[i].coefficient)
      s->terms[kept++] = s->terms[i];
  }
  if (s->failed)
    return NULL;
  lo_poly *poly = lo_alloc(arena, 1, sizeof(lo_poly) + (size_t)kept * sizeof(lo_term));
  lo_term *terms = (lo_term *)(poly + 1);
  for (int i = 0; i < kept; i++)
    terms[i] = s->terms[i];
  *poly = (lo_poly){terms, kept};
  return poly;
}

static bool multiply(lo_monomial a, lo_monomial b, lo_monomial *product) {
  *product = 0;
  for (int degree = 0; a || b; degree++) {
    if (degree == MAX_DEGREE)
      return false;
    lo_monomial *from = !b || (a && (a & SYMBOL_MASK) < (b & SYMBOL_MASK)) ? &a : &b;
    *product |= (*from & SYMBOL_MASK) << (degree * SYMBOL_BITS);
    *from >>= SYMBOL_BITS;
  }
  return true;
}

bool lo_monomial_divide(lo_monomial monomial, lo_monomial divisor, lo_monomial *quotient) {
  *quotient = 0;
  for (int degree = 0; monomial; monomial >>= SYMBOL_BITS)
    if ((monomial & SYMBOL_MASK) == (divisor & SYMBOL_MASK))
      divisor >>= SYMBOL_BITS;
    else
      *quotient |= (monomial & SYMBOL_MASK) << (degree++ * SYMBOL_BITS);
  return !divisor;
}

lo_loop_set lo_monomial_loops(lo_monomial monomial) {
  lo_loop_set loops = 0;
  for (; monomial; monomial >>= SYMBOL_BITS) {
    int symbol = (int)(monomial & SYMBOL_MASK);
    if (symbol > 0 && symbol < LO_FIRST_PARAMETER)
      loops |= LO_LOOP_BIT(symbol - 1);
  }
  return loops;
}

const lo_poly *lo_poly_term(lo_arena *arena, lo_monomial monomial, int64_t coefficient) {
  sum s;
  start(&s);
  collect(&s, monomial, coefficient, 1);
  return finish(arena, &s);
}

const lo_poly *lo_poly_constant(lo_arena *arena, int64_t value) {
  return lo_poly_term(arena, 0, value);
}

const lo_poly *lo_poly_symbol(lo_arena *arena, int symbol) {
  return lo_poly_term(arena, (lo_monomial)symbol, 1);
}

static const lo_poly *combine(lo_arena *arena, const lo_poly *a, const lo_poly *b, int64_t sign) {
  sum s;
  start(&s);
  collect_all(&s, a, 1);
  collect_all(&s, b, sign);
  return finish(arena, &s);
}

const lo_poly *lo_poly_add(lo_arena *arena, const lo_poly *a, const lo_poly *b) {
  return combine(arena, a, b, 1);
}

const lo_poly *lo_poly_sub(lo_arena *arena, const lo_poly *a, const lo_poly *b) {
  return combine(arena, a, b, -1);
}

const lo_poly *lo_poly_scale(lo_arena *arena, const lo_poly *a, int64_t factor, int64_t addend) {
  sum s;
  start(&s);
  collect_all(&s, a, factor);
  collect(&s, 0, addend, 1);
  return finish(arena, &s);
}

const lo_poly *lo_poly_mul(lo_arena *arena, const lo_poly *a, const lo_poly *b) {
  if (!a || !b)
    return NULL;
  sum s;
  start(&s);
  for (int i = 0; i < a->count; i++)
    for (int j = 0; j < b->count; j++) {
      lo_monomial monomial = 0;
      s.failed |= !multiply(a->terms[i].monomial, b->terms[j].monomial, &monomial);
      collect(&s, monomial, a->terms[i].coefficient, b->terms[j].coefficient);
    }
  return finish(arena, &s);
}

const lo_poly *lo_poly_divide(lo_arena *arena, const lo_poly *a, int64_t divisor) {
  if (!a)
    return NULL;
  sum s;
  start(&s);
  for (int i = 0; i < a->count; i++) {
    s.failed |= a->terms[i].coefficient % divisor != 0;
    collect(&s, a->terms[i].monomial, a->terms[i].coefficient / divisor, 1);
  }
  return finish(arena, &s);
}

const lo_poly *lo_poly_substitute(lo_arena *arena, const lo_poly *a, int symbol,
                                  const lo_poly *value) {
  if (!a || !lo_poly_mentions(a, symbol, symbol))
    return a;
  sum s;
  start(&s);
  for (int i = 0; i < a->count; i++) {
    lo_monomial rest = a->terms[i].monomial, quotient = 0;
    int power = 0;
    for (; lo_monomial_divide(rest, (lo_monomial)symbol, &quotient); rest = quotient)
      power++;
    const lo_poly *term = lo_poly_term(arena, rest, a->terms[i].coefficient);
    while (power--)
      term = lo_poly_mul(arena, term, value);
    collect_all(&s, term, 1);
  }
  return finish(arena, &s);
}

const lo_poly *lo_poly_coefficient(lo_arena *arena, const lo_poly *a, int symbol) {
  if (!a)
    return NULL;
  sum s;
  start(&s);
  for (int i = 0; i < a->count; i++) {
    lo_monomial quotient = 0;
    if (lo_monomial_divide(a->terms[i].monomial, (lo_monomial)symbol, &quotient))
      collect(&s, quotient, a->terms[i].coefficient, 1);
  }
  return finish(arena, &s);
}

const lo_poly *lo_poly_invariant_part(lo_arena *arena, const lo_poly *a) {
  if (!a)
    return NULL;
  sum s;
  start(&s);
  for (int i = 0; i < a->count; i++)
    if (!lo_monomial_loops(a->terms[i].monomial))
      collect(&s, a->terms[i].monomial, a->terms[i].coefficient, 1);
  return finish(arena, &s);
}

int64_t lo_poly_at(const lo_poly *a, lo_monomial monomial) {
  for (int i = 0; i < a->count; i++)
    if (a->terms[i].monomial == monomial)
      return a->terms[i].coefficient;
  return 0;
}

bool lo_poly_is_constant(const lo_poly *a) {
  return a && (a->count == 0 || (a->count == 1 && a->terms[0].monomial == 0));
}

bool lo_poly_gap(const lo_poly *a, const lo_poly *b, int64_t *gap) {
  if (!a || !b)
    return false;
  int i = a->count && !a->terms[0].monomial, j = b->count && !b->terms[0].monomial;
  if (a->count - i != b->count - j)
    return false;
  for (; i < a->count; i++, j++)
    if (a->terms[i].monomial != b->terms[j].monomial ||
        a->terms[i].coefficient != b->terms[j].coefficient)
      return false;
  return !__builtin_sub_overflow(lo_poly_at(a, 0), lo_poly_at(b, 0), gap) && *gap != INT64_MIN;
}

bool lo_poly_equal(const lo_poly *a, const lo_poly *b) {
  int64_t gap = 0;
  return lo_poly_gap(a, b, &gap) && gap == 0;
}

lo_loop_set lo_poly_loops(const lo_poly *a) {
  lo_loop_set loops = 0;
  for (int i = 0; i < a->count; i++)
    loops |= lo_monomial_loops(a->terms[i].monomial);
  return loops;
}

bool lo_poly_mentions(const lo_poly *a, int first, int last) {
  for (int i = 0; i < a->count; i++)
    for (lo_monomial m = a->terms[i].monomial; m; m >>= SYMBOL_BITS)
      if ((int)(m & SYMBOL_MASK) >= first && (int)(m & SYMBOL_MASK) <= last)
        return true;
  return false;
}

bool lo_poly_is_linear(const lo_poly *a) {
  if (!a || lo_poly_mentions(a, LO_FIRST_SCRATCH, LO_SYMBOL_COUNT - 1))
    return false;
  /* Counters sort first, so a second one would be a monomial's second symbol. */
  for (int i = 0; i < a->count; i++)
    if (lo_monomial_loops(a->terms[i].monomial >> SYMBOL_BITS))
      return false;
  return true;
}

bool lo_poly_is_affine(const lo_poly *a) {
  if (!lo_poly_is_linear(a))
    return false;
  for (int i = 0; i < a->count; i++)
    if (a->terms[i].monomial > SYMBOL_MASK && lo_monomial_loops(a->terms[i].monomial))
      return false;
  return true;
}

int64_t lo_gcd(int64_t a, int64_t b) {
  while (b) {
    int64_t rest = a % b;
    a = b;
    b = rest;
  }
  return llabs(a);
}

int64_t lo_floor_divide(int64_t dividend, int64_t positive_divisor) {
  return dividend / positive_divisor - (dividend % positive_divisor < 0);
}
