/* Each operation on polynomials, against the same operation on their values at random points. */
#include "loopopt/poly.h"
#include "seeded.h"

enum { I = LO_COUNTER(0), J = LO_COUNTER(31), N = LO_FIRST_PARAMETER, T = LO_FIRST_SCRATCH };

static const int symbols[] = {I, J, N, N + 1, T, LO_SYMBOL_COUNT - 1};
enum { SYMBOLS = sizeof symbols / sizeof *symbols };

/* Wide enough that a coefficient which wrapped round gives another value. */
typedef __int128 wide;

static lo_arena arena;
static wide point[LO_SYMBOL_COUNT];

static wide value_of(const lo_poly *poly) {
  wide sum = 0;
  for (int i = 0; i < poly->count; i++) {
    lo_term term = poly->terms[i];
    CHECK(term.coefficient != 0 && term.coefficient != INT64_MIN);
    CHECK(i == 0 || poly->terms[i - 1].monomial < term.monomial);
    wide product = term.coefficient;
    for (lo_monomial m = term.monomial; m; m >>= 8)
      product *= point[m & 0xff];
    sum += product;
  }
  return sum;
}

static wide value_with(const lo_poly *poly, int symbol, wide value) {
  wide old = point[symbol];
  point[symbol] = value;
  wide result = value_of(poly);
  point[symbol] = old;
  return result;
}

static const lo_poly *random_poly(int most_degree) {
  const lo_poly *sum = lo_poly_constant(&arena, between(-3, 3));
  for (int terms = below(4); terms > 0; terms--) {
    const lo_poly *term = lo_poly_constant(&arena, between(-4, 4));
    for (int degree = between(1, most_degree); degree > 0; degree--)
      term = lo_poly_mul(&arena, term, lo_poly_symbol(&arena, symbols[below(SYMBOLS)]));
    sum = lo_poly_add(&arena, sum, term);
  }
  return sum;
}

static void check_arithmetic(const lo_poly *a, const lo_poly *b) {
  wide x = value_of(a), y = value_of(b);
  int k = between(1, 5), symbol = symbols[below(SYMBOLS)];
  CHECK(value_of(lo_poly_add(&arena, a, b)) == x + y);
  CHECK(value_of(lo_poly_sub(&arena, a, b)) == x - y);
  CHECK(value_of(lo_poly_mul(&arena, a, b)) == x * y);
  CHECK(value_of(lo_poly_scale(&arena, a, -k, 7)) == 7 - k * x);
  CHECK(value_of(lo_poly_substitute(&arena, a, symbol, b)) == value_with(a, symbol, y));
  CHECK(value_of(lo_poly_coefficient(&arena, a, symbol)) * point[symbol] ==
        x - value_with(a, symbol, 0));
  CHECK(lo_poly_equal(lo_poly_mul(&arena, a, b), lo_poly_mul(&arena, b, a)));
  CHECK(lo_poly_equal(lo_poly_divide(&arena, lo_poly_scale(&arena, a, k, 0), k), a));
  CHECK(!lo_poly_divide(&arena, lo_poly_scale(&arena, a, k + 1, 1), k + 1));

  int64_t gap = 0;
  CHECK(lo_poly_gap(lo_poly_scale(&arena, a, 1, k), a, &gap) && gap == k);
  CHECK(lo_poly_gap(a, b, &gap) == lo_poly_is_constant(lo_poly_sub(&arena, a, b)));
  point[I] = point[J] = 0;
  wide invariant = value_of(a);
  point[I] = point[J] = k;
  CHECK(value_of(lo_poly_invariant_part(&arena, a)) == invariant);
}

static void check_questions(const lo_poly *a) {
  const lo_poly *in_i = lo_poly_coefficient(&arena, a, I),
                *in_j = lo_poly_coefficient(&arena, a, J);
  CHECK(lo_poly_loops(a) ==
        ((in_i->count ? LO_LOOP_BIT(0) : 0) | (in_j->count ? LO_LOOP_BIT(31) : 0)));
  for (int s = 0; s < SYMBOLS; s++)
    CHECK(lo_poly_mentions(a, symbols[s], symbols[s]) ==
          (lo_poly_coefficient(&arena, a, symbols[s])->count > 0));
  bool scratch = lo_poly_mentions(a, T, LO_SYMBOL_COUNT - 1);
  CHECK(lo_poly_is_linear(a) == (!scratch && !lo_poly_loops(in_i) && !lo_poly_loops(in_j)));
  CHECK(lo_poly_is_affine(a) ==
        (!scratch && lo_poly_is_constant(in_i) && lo_poly_is_constant(in_j)));
}

/* With huge coefficients a result is right or missing.  Returns how many were missing. */
static int check_overflow(const lo_poly *small) {
  int64_t factor = (INT64_MAX >> below(6)) - below(3);
  const lo_poly *a = lo_poly_scale(&arena, small, factor, 0);
  if (!a)
    return 1;
  CHECK(value_of(a) == value_of(small) * factor);
  const lo_poly *sum = lo_poly_add(&arena, a, a), *product = lo_poly_mul(&arena, a, small);
  CHECK(!sum || value_of(sum) == 2 * value_of(a));
  CHECK(!product || value_of(product) == value_of(a) * value_of(small));
  return !sum + !product;
}

static void check_limits(void) {
  const lo_poly *n = lo_poly_symbol(&arena, N), *power = n, *sum = n;
  const lo_poly *most = lo_poly_constant(&arena, INT64_MAX);
  int64_t gap = 0;
  CHECK(!lo_poly_constant(&arena, INT64_MIN) && !lo_poly_scale(&arena, most, -1, -1));
  CHECK(!lo_poly_gap(most, lo_poly_constant(&arena, -1), &gap));
  for (int degree = 2; degree <= 9; degree++) {
    power = lo_poly_mul(&arena, power, n);
    CHECK(!power == (degree == 9));
  }
  for (int symbol = 1; symbol < LO_SYMBOL_COUNT; symbol++)
    sum = lo_poly_add(&arena, sum, lo_poly_symbol(&arena, symbol));
  CHECK(!sum);
  CHECK(!lo_poly_mul(&arena, n, NULL) && !lo_poly_substitute(&arena, n, N, NULL));
  CHECK(!lo_poly_equal(NULL, NULL) && !lo_poly_is_constant(NULL) && !lo_poly_is_affine(NULL));
}

static void check_integers(int a, int b) {
  int64_t quotient = lo_floor_divide(a, b), common = lo_gcd(a, -b);
  CHECK(quotient * b <= a && a < (quotient + 1) * b);
  CHECK(common > 0 && a % common == 0 && b % common == 0);
  for (int64_t larger = common + 1; larger <= b; larger++)
    CHECK(a % larger || b % larger);
}

int main(void) {
  int missing = 0;
  for (unsigned seed = 1; seed <= 3000; seed++) {
    start_seed(seed);
    for (int s = 0; s < SYMBOLS; s++)
      point[symbols[s]] = between(-9, 9);
    const lo_poly *a = random_poly(3);
    check_arithmetic(a, random_poly(2));
    check_questions(a);
    missing += check_overflow(a);
    check_integers(between(-40, 40), between(1, 24));
    lo_arena_release(&arena);
  }
  CHECK(missing > 500);
  check_limits();
  lo_arena_release(&arena);
  return 0;
}
