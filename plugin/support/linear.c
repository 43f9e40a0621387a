/* The subscript tests, as one procedure.  Equalities are solved over the integers by Euclid's
   algorithm, which decides what the ZIV, SIV and GCD tests decide.  The bounds are then eliminated
   by Fourier and Motzkin's method with rounding, which covers Banerjee's test and triangular
   loops.  "No" is always certain.  "Yes" is given only if each elimination was exact over the
   integers.  Each step removes an unknown, so it terminates. */
#include "loopopt/linear.h"

#include "loopopt/work.h"

#include <stdlib.h>
#include <string.h>

void lo_system_start(lo_system *system) {
  system->row_count = 0;
  system->column_count = 1;
}

void lo_system_row(lo_system *system, int64_t constant, bool equality) {
  if (system->row_count++ < LO_SYSTEM_ROWS)
    system->rows[system->row_count - 1] = (lo_row){.at = {constant}, .equality = equality};
}

/* *SUM += A * B, or false if that leaves the range in which negation is safe. */
static bool accumulate(int64_t *sum, int64_t a, int64_t b) {
  int64_t product = 0;
  return !__builtin_mul_overflow(a, b, &product) && !__builtin_add_overflow(*sum, product, sum) &&
         *sum != INT64_MIN;
}

static void add_term(lo_system *system, lo_term term, int instance, int64_t factor) {
  if (system->row_count > LO_SYSTEM_ROWS)
    return;
  lo_row *row = &system->rows[system->row_count - 1];
  int column = 0;
  if (term.monomial) {
    if (!lo_monomial_loops(term.monomial))
      instance = 0;
    for (column = 1; column < system->column_count; column++)
      if (system->monomials[column] == term.monomial && system->instances[column] == instance)
        break;
    if (column == LO_SYSTEM_COLUMNS) {
      row->lost = true;
      return;
    }
    system->column_count += column == system->column_count;
    system->monomials[column] = term.monomial;
    system->instances[column] = instance;
  }
  row->lost |= !accumulate(&row->at[column], term.coefficient, factor);
}

void lo_system_add(lo_system *system, const lo_poly *poly, int instance, int64_t factor) {
  if (!poly && system->row_count <= LO_SYSTEM_ROWS)
    system->rows[system->row_count - 1].lost = true;
  for (int i = 0; poly && i < poly->count; i++)
    add_term(system, poly->terms[i], instance, factor);
}

void lo_system_add_counter(lo_system *system, int loop, int instance, int64_t factor) {
  add_term(system, (lo_term){(lo_monomial)LO_COUNTER(loop), 1}, instance, factor);
}

void lo_system_add_domain(lo_system *system, lo_domain domain, int instance) {
  for (int i = 0; i < domain.count; i++) {
    lo_system_row(system, 0, false);
    lo_system_add(system, domain.bounds[i], instance, 1);
  }
}

enum { CELL_WORK = 2, COMPARISON_WORK = 3 };

typedef struct solver {
  lo_row rows[LO_SYSTEM_ROWS];
  int count, width;
  bool exact, contradiction;
} solver;

static void copy_row(const solver *s, lo_row *to, const lo_row *from) {
  memmove(to->at, from->at, (size_t)s->width * sizeof *to->at);
  to->equality = from->equality;
  to->lost = from->lost;
}

static void drop_row(solver *s, int row) {
  copy_row(s, &s->rows[row], &s->rows[--s->count]);
}

/* Divide ROW by the divisor common to its unknowns.  False if it constrains nothing. */
static bool normalize(solver *s, lo_row *row) {
  if (row->lost) {
    s->exact = false;
    return false;
  }
  int64_t divisor = 0;
  for (int c = 1; c < s->width && divisor != 1; c++)
    if (row->at[c])
      divisor = divisor ? lo_gcd(divisor, row->at[c]) : llabs(row->at[c]);
  if (divisor == 0) {
    s->contradiction |= row->equality ? row->at[0] != 0 : row->at[0] < 0;
    return false;
  }
  if (divisor > 1) {
    s->contradiction |= row->equality && row->at[0] % divisor != 0;
    for (int c = 0; c < s->width; c++)
      row->at[c] = row->at[c] ? lo_floor_divide(row->at[c], divisor) : 0;
  }
  return true;
}

static void normalize_all(solver *s) {
  for (int r = s->count - 1; r >= 0; r--)
    if (!normalize(s, &s->rows[r]))
      drop_row(s, r);
}

/* One step on an equality: with a unit coefficient, substitute its unknown away; otherwise change
   unknowns so that the other coefficients fall below the smallest. */
static void reduce_equality(solver *s, int which) {
  lo_row pivot;
  copy_row(s, &pivot, &s->rows[which]);
  int least = 0;
  for (int c = 1; c < s->width; c++)
    if (pivot.at[c] && (!least || llabs(pivot.at[c]) < llabs(pivot.at[least])))
      least = c;
  bool unit = llabs(pivot.at[least]) == 1;
  for (int r = s->count - 1; r >= 0; r--) {
    lo_row *row = &s->rows[r];
    int64_t factor = row->at[least];
    for (int c = !unit; factor && c < s->width; c++)
      if (pivot.at[c] && (unit || c != least))
        row->lost |= !accumulate(&row->at[c], -factor, pivot.at[c] / pivot.at[least]);
    if (factor && !normalize(s, row))
      drop_row(s, r);
  }
}

/* An unknown that is bounded on one side only can satisfy all its rows, whatever the others are.
   Most rows go this way, so each is reduced to the signs of its coefficients. */
static void drop_slack_rows(solver *s) {
  _Static_assert(LO_SYSTEM_COLUMNS <= 64, "a set of columns is one word");
  uint64_t above[LO_SYSTEM_ROWS], below[LO_SYSTEM_ROWS];
  for (int r = 0; r < s->count; r++) {
    above[r] = below[r] = 0;
    for (int c = 1; c < s->width; c++)
      if (s->rows[r].at[c])
        *(s->rows[r].at[c] > 0 ? &below[r] : &above[r]) |= (uint64_t)1 << c;
  }
  for (;;) {
    uint64_t any_above = 0, any_below = 0;
    for (int r = 0; r < s->count; r++) {
      any_above |= above[r];
      any_below |= below[r];
    }
    if (any_above == any_below)
      return;
    for (int r = s->count - 1; r >= 0; r--)
      if ((above[r] | below[r]) & (any_above ^ any_below)) {
        drop_row(s, r);
        above[r] = above[s->count];
        below[r] = below[s->count];
      }
  }
}

/* The unknown whose elimination is exact, if any is, and makes the fewest rows. */
static int cheapest_column(const solver *s, bool *exact) {
  int best = 0, best_cost = 0;
  for (int c = 1; c < s->width; c++) {
    int count[2] = {0, 0};
    bool unit[2] = {true, true};
    for (int r = 0; r < s->count; r++) {
      int64_t a = s->rows[r].at[c];
      if (a) {
        count[a > 0]++;
        unit[a > 0] &= llabs(a) == 1;
      }
    }
    int cost = count[0] * count[1] + (unit[0] || unit[1] ? 0 : LO_SYSTEM_ROWS);
    if (count[0] + count[1] && (!best || cost < best_cost)) {
      best = c;
      best_cost = cost;
      *exact = unit[0] || unit[1];
      if (cost <= 1)
        break;
    }
  }
  return best;
}

static void add_bound(solver *s, lo_row *row) {
  if (!normalize(s, row))
    return;
  lo_spend_work((int64_t)s->count * COMPARISON_WORK + (int64_t)s->width * CELL_WORK);
  size_t bytes = (size_t)(s->width - 1) * sizeof *row->at;
  for (int r = 0; r < s->count; r++)
    if (!memcmp(s->rows[r].at + 1, row->at + 1, bytes)) {
      if (row->at[0] < s->rows[r].at[0])
        s->rows[r].at[0] = row->at[0];
      return;
    }
  if (s->count == LO_SYSTEM_ROWS)
    s->exact = false;
  else
    copy_row(s, &s->rows[s->count++], row);
}

static void eliminate(solver *s, int column) {
  int old = s->count;
  for (int l = 0; l < old; l++)
    for (int u = 0; s->rows[l].at[column] > 0 && u < old; u++) {
      const lo_row *lower = &s->rows[l], *upper = &s->rows[u];
      if (upper->at[column] >= 0)
        continue;
      lo_row sum;
      sum.equality = sum.lost = false;
      for (int c = 0; c < s->width; c++) {
        sum.at[c] = 0;
        sum.lost |= !accumulate(&sum.at[c], lower->at[c], -upper->at[column]) ||
                    !accumulate(&sum.at[c], upper->at[c], lower->at[column]);
      }
      add_bound(s, &sum);
    }
  for (int r = old - 1; r >= 0; r--)
    if (s->rows[r].at[column])
      drop_row(s, r);
}

lo_answer lo_system_solve(const lo_system *system) {
  if (lo_out_of_work())
    return LO_MAYBE;
  solver s;
  s.exact = system->row_count <= LO_SYSTEM_ROWS;
  s.count = s.exact ? system->row_count : LO_SYSTEM_ROWS;
  s.width = system->column_count;
  s.contradiction = false;
  for (int r = 0; r < s.count; r++)
    copy_row(&s, &s.rows[r], &system->rows[r]);
  normalize_all(&s);
  while (s.count && !s.contradiction) {
    if (!lo_spend_work((int64_t)s.count * s.width * CELL_WORK))
      return LO_MAYBE;
    int equality = 0;
    while (equality < s.count && !s.rows[equality].equality)
      equality++;
    if (equality < s.count) {
      reduce_equality(&s, equality);
      continue;
    }
    drop_slack_rows(&s);
    bool exact = true;
    eliminate(&s, cheapest_column(&s, &exact));
    s.exact &= exact;
  }
  return s.contradiction ? LO_NO : s.exact ? LO_YES : LO_MAYBE;
}

lo_domain lo_domain_with(lo_arena *arena, lo_domain domain, const lo_poly *bound) {
  int at = 0;
  int64_t gap = 0;
  while (at < domain.count && !lo_poly_gap(bound, domain.bounds[at], &gap))
    at++;
  if (!bound || (at < domain.count && gap >= 0))
    return domain;
  lo_domain result = {LO_NEW(arena, const lo_poly *, domain.count + 1), domain.count};
  for (int i = 0; i < domain.count; i++)
    result.bounds[i] = domain.bounds[i];
  result.bounds[at] = bound;
  result.count += at == domain.count;
  return result;
}

lo_domain lo_domain_meet(lo_arena *arena, lo_domain a, lo_domain b) {
  for (int i = 0; i < b.count; i++)
    a = lo_domain_with(arena, a, b.bounds[i]);
  return a;
}

lo_answer lo_domain_decide(lo_domain facts, lo_domain domain, const lo_poly *bound) {
  if (lo_poly_is_constant(bound))
    return lo_poly_at(bound, 0) >= 0 ? LO_YES : LO_NO;
  int64_t gap = 0;
  for (int i = 0; i < domain.count; i++)
    if (lo_poly_gap(bound, domain.bounds[i], &gap) && gap >= 0)
      return LO_YES;
  lo_system system;
  lo_system_start(&system);
  lo_system_add_domain(&system, domain, 0);
  lo_system_add_domain(&system, facts, 0);
  lo_system_row(&system, -1, false);
  lo_system_add(&system, bound, 0, -1);
  if (lo_system_solve(&system) == LO_NO)
    return LO_YES;
  system.row_count--;
  lo_system_row(&system, 0, false);
  lo_system_add(&system, bound, 0, 1);
  return lo_system_solve(&system) == LO_NO ? LO_NO : LO_MAYBE;
}

bool lo_domain_within(lo_domain facts, lo_domain inner, lo_domain outer) {
  for (int i = 0; i < outer.count; i++)
    if (lo_domain_decide(facts, inner, outer.bounds[i]) != LO_YES)
      return false;
  return true;
}

bool lo_domain_same(lo_domain facts, lo_domain a, lo_domain b) {
  return a.bounds == b.bounds || (lo_domain_within(facts, a, b) && lo_domain_within(facts, b, a));
}
