/* The solver's answers, against trying every point of a small box. */
#include "loopopt/linear.h"
#include "seeded.h"

enum { UNKNOWNS = 3, REACH = 4, SIDE = 2 * REACH + 1, POINTS = SIDE * SIDE * SIDE };

static const int symbols[UNKNOWNS] = {LO_COUNTER(0), LO_COUNTER(1), LO_FIRST_PARAMETER};
static lo_arena arena;
static lo_system rows;

static __int128 value_at(const lo_poly *poly, int point) {
  __int128 sum = lo_poly_at(poly, 0);
  for (int u = 0; u < UNKNOWNS; u++, point /= SIDE)
    sum += (__int128)lo_poly_at(poly, (lo_monomial)symbols[u]) * (point % SIDE - REACH);
  return sum;
}

static bool contains(lo_domain domain, int point) {
  for (int i = 0; i < domain.count; i++)
    if (value_at(domain.bounds[i], point) < 0)
      return false;
  return true;
}

/* Coefficients are up to MOST, or with HUGE so large that combining two rows overflows. */
static const lo_poly *random_bound(int most, bool huge) {
  int64_t scale = huge ? INT64_MAX / 16 : 1;
  const lo_poly *sum = lo_poly_constant(&arena, between(-8, 8) * scale);
  for (int u = 0; u < UNKNOWNS; u++)
    sum = lo_poly_add(&arena, sum,
                      lo_poly_term(&arena, (lo_monomial)symbols[u],
                                   between(-most, most) * scale + (huge ? below(3) : 0)));
  return sum;
}

static lo_domain box(void) {
  lo_domain domain = {0};
  for (int side = 0; side < 2 * UNKNOWNS; side++)
    domain = lo_domain_with(
        &arena, domain,
        lo_poly_scale(&arena, lo_poly_symbol(&arena, symbols[side / 2]), side % 2 ? 1 : -1, REACH));
  return domain;
}

static lo_answer check_system(int most, bool huge) {
  bool excluded[POINTS] = {false};
  int left = POINTS;
  lo_system_start(&rows);
  lo_system_add_domain(&rows, box(), 0);
  for (int count = between(1, 5); count > 0; count--) {
    const lo_poly *bound = random_bound(most, huge);
    bool equality = below(4) == 0;
    lo_system_row(&rows, 0, equality);
    lo_system_add(&rows, bound, 0, 1);
    for (int point = 0; point < POINTS; point++)
      if (!excluded[point] &&
          (equality ? value_at(bound, point) != 0 : value_at(bound, point) < 0)) {
        excluded[point] = true;
        left--;
      }
  }
  lo_answer answer = lo_system_solve(&rows);
  CHECK(answer != (left ? LO_NO : LO_YES));
  return answer;
}

static lo_answer check_domains(void) {
  const lo_poly *first = random_bound(1, false), *asked = random_bound(2, false);
  const lo_poly *parallel = lo_poly_scale(&arena, first, 1, between(-2, 2));
  lo_domain facts = box(), a = lo_domain_with(&arena, (lo_domain){0}, first);
  lo_domain b = lo_domain_with(&arena, lo_domain_with(&arena, (lo_domain){0}, parallel),
                               random_bound(1, false));
  lo_domain both = lo_domain_meet(&arena, a, b);
  lo_answer answer = lo_domain_decide(facts, both, asked);
  bool within = lo_domain_within(facts, a, b), same = lo_domain_same(facts, a, b);
  CHECK(lo_poly_is_constant(first) || lo_domain_within(facts, both, a));
  for (int point = 0; point < POINTS; point++) {
    bool in_a = contains(a, point), in_b = contains(b, point);
    CHECK(contains(both, point) == (in_a && in_b));
    CHECK(!(in_a && in_b) || answer != (value_at(asked, point) >= 0 ? LO_NO : LO_YES));
    CHECK(!(within && in_a && !in_b) && !(same && in_a != in_b));
  }
  return answer;
}

/* Whether SYMBOL can be one greater in the second instance than in the first. */
static lo_answer can_differ(int symbol) {
  lo_system_start(&rows);
  lo_system_row(&rows, -1, true);
  lo_system_add(&rows, lo_poly_symbol(&arena, symbol), 1, 1);
  lo_system_add(&rows, lo_poly_symbol(&arena, symbol), 0, -1);
  return lo_system_solve(&rows);
}

/* What does not fit the tables is left out, so the answer can no longer be yes. */
static void check_limits(void) {
  for (int columns = 0; columns < 2; columns++) {
    lo_system_start(&rows);
    for (int i = 0; i <= (columns ? LO_SYSTEM_COLUMNS : LO_SYSTEM_ROWS); i++) {
      lo_system_row(&rows, 0, false);
      lo_system_add(&rows, lo_poly_symbol(&arena, LO_FIRST_PARAMETER + i * columns), 0, 1);
    }
    CHECK(lo_system_solve(&rows) == LO_MAYBE);
  }
  lo_system_start(&rows);
  lo_system_row(&rows, -1, false);
  lo_system_add(&rows, NULL, 0, 1);
  CHECK(lo_system_solve(&rows) == LO_MAYBE);
}

int main(void) {
  enum { SEEDS = 1000 };
  int solved[3] = {0}, decided[3] = {0};
  for (unsigned seed = 1; seed <= SEEDS; seed++) {
    start_seed(seed);
    solved[check_system(1, false)]++;
    check_system(7, false);
    check_system(7, true);
    decided[check_domains()]++;
    lo_arena_release(&arena);
  }
  /* "Maybe" is always safe, and so must be rare. */
  CHECK(solved[LO_MAYBE] < SEEDS / 10 && solved[LO_NO] > SEEDS / 5 && solved[LO_YES] > SEEDS / 5);
  CHECK(decided[LO_NO] > SEEDS / 50 && decided[LO_YES] > SEEDS / 50);
  CHECK(can_differ(LO_COUNTER(0)) == LO_YES && can_differ(LO_FIRST_PARAMETER) == LO_NO);
  check_limits();
  lo_arena_release(&arena);
  return 0;
}
