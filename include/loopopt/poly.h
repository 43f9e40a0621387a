/* Immutable integer polynomials in loop counters and parameters.  NULL stands for a value that
   cannot be represented: every operation yields it on overflow and passes it on. */
#ifndef LOOPOPT_POLY_H
#define LOOPOPT_POLY_H

#include <stdbool.h>
#include <stdint.h>

#include "loopopt/arena.h"

/* Symbols: the counter of each loop, then the parameters, then symbols for a phase's own use. */
enum {
  LO_MAX_LOOPS = 32,
  LO_FIRST_PARAMETER = LO_MAX_LOOPS + 1,
  LO_FIRST_SCRATCH = 128,
  LO_SYMBOL_COUNT = 256
};

typedef uint32_t lo_loop_set;

#define LO_COUNTER(loop) ((loop) + 1)
#define LO_LOOP_BIT(loop) ((lo_loop_set)1 << (loop))

/* Run the next statement with MEMBER set to each member of the bit set SET, in rising order. */
#define LO_EACH(member, set)                                                                       \
  for (uint64_t member##_rest = (set); member##_rest; member##_rest &= member##_rest - 1)          \
    for (int member = __builtin_ctzll(member##_rest); (member) >= 0; (member) = -1)

/* Up to eight symbols, a byte each and sorted, so that a higher degree compares greater. */
typedef uint64_t lo_monomial;

typedef struct lo_term {
  lo_monomial monomial;
  int64_t coefficient; /* never 0 or INT64_MIN */
} lo_term;

typedef struct lo_poly {
  const lo_term *terms; /* by rising monomial */
  int count;
} lo_poly;

lo_loop_set lo_monomial_loops(lo_monomial monomial);
/* Whether DIVISOR divides MONOMIAL; if so, the quotient. */
bool lo_monomial_divide(lo_monomial monomial, lo_monomial divisor, lo_monomial *quotient);

const lo_poly *lo_poly_term(lo_arena *arena, lo_monomial monomial, int64_t coefficient);
const lo_poly *lo_poly_constant(lo_arena *arena, int64_t value);
const lo_poly *lo_poly_symbol(lo_arena *arena, int symbol);
const lo_poly *lo_poly_add(lo_arena *arena, const lo_poly *a, const lo_poly *b);
const lo_poly *lo_poly_sub(lo_arena *arena, const lo_poly *a, const lo_poly *b);
const lo_poly *lo_poly_mul(lo_arena *arena, const lo_poly *a, const lo_poly *b);
/* FACTOR * A + ADDEND */
const lo_poly *lo_poly_scale(lo_arena *arena, const lo_poly *a, int64_t factor, int64_t addend);
/* A / DIVISOR; NULL unless it divides every coefficient. */
const lo_poly *lo_poly_divide(lo_arena *arena, const lo_poly *a, int64_t divisor);
const lo_poly *lo_poly_substitute(lo_arena *arena, const lo_poly *a, int symbol,
                                  const lo_poly *value);
/* The sum of the terms that hold SYMBOL, divided by it. */
const lo_poly *lo_poly_coefficient(lo_arena *arena, const lo_poly *a, int symbol);
/* The terms that hold no loop counter. */
const lo_poly *lo_poly_invariant_part(lo_arena *arena, const lo_poly *a);

/* The coefficient of exactly this monomial; a symbol is a monomial, and 0 is the constant's. */
int64_t lo_poly_at(const lo_poly *a, lo_monomial monomial);
bool lo_poly_is_constant(const lo_poly *a);
bool lo_poly_equal(const lo_poly *a, const lo_poly *b);
/* Whether A - B is a constant; if so, which. */
bool lo_poly_gap(const lo_poly *a, const lo_poly *b, int64_t *gap);
lo_loop_set lo_poly_loops(const lo_poly *a);
/* Whether A holds a symbol from FIRST to LAST. */
bool lo_poly_mentions(const lo_poly *a, int first, int last);
/* No scratch symbol, and no product of two counters. */
bool lo_poly_is_linear(const lo_poly *a);
/* Linear, and each counter has a constant coefficient. */
bool lo_poly_is_affine(const lo_poly *a);

int64_t lo_gcd(int64_t a, int64_t b);
int64_t lo_floor_divide(int64_t dividend, int64_t positive_divisor);

#endif
