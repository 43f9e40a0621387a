/* Write polynomials down as rows.  A column is made for each unknown when it is first met. */
#include "constraints.h"

void lo_start_constraints(lo_constraints *c, const lo_schedule *schedule) {
  c->schedule = schedule;
  c->matrix.size = (lo_extent){.columns = 1};
  c->lost = false;
}

/* 0 if there is none. */
static int find_column(const lo_constraints *c, lo_monomial monomial, lo_instance instance) {
  for (int column = 1; column < c->matrix.size.columns; column++)
    if (c->monomials[column] == monomial && c->instances[column] == instance)
      return column;
  return 0;
}

/* 0 if there is no room. */
static int make_column(lo_constraints *c, lo_monomial monomial, lo_instance instance) {
  int column = find_column(c, monomial, instance);
  if (column || c->matrix.size.columns == LO_CONSTRAINT_COLUMNS)
    return column;
  c->monomials[c->matrix.size.columns] = monomial;
  c->instances[c->matrix.size.columns] = instance;
  return c->matrix.size.columns++;
}

static void push(lo_constraints *c, const lo_constraint *row, bool complete) {
  if (complete && c->matrix.size.rows < LO_CONSTRAINT_ROWS)
    c->matrix.rows[c->matrix.size.rows++] = *row;
  else
    c->lost = true;
}

static void tie_block(lo_constraints *c, int column, lo_blocking blocking, lo_instance instance) {
  int counter = make_column(c, (lo_monomial)LO_COUNTER(blocking.loop), instance);
  for (int sign = -1; sign <= 1; sign += 2) {
    lo_constraint row = {.at = {sign < 0 ? blocking.size - 1 : 0}};
    row.at[counter] = sign;
    row.at[column] = -sign * blocking.size;
    push(c, &row, counter != 0);
  }
}

static int column_of(lo_constraints *c, lo_monomial monomial, lo_instance instance) {
  bool is_block = monomial >= LO_BLOCK_SYMBOL(0) &&
                  monomial < (lo_monomial)LO_BLOCK_SYMBOL(c->schedule->blocking_count);
  int fresh = c->matrix.size.columns;
  int column =
      make_column(c, monomial, is_block || lo_monomial_loops(monomial) ? instance : LO_FIRST);
  if (is_block && column == fresh && instance != LO_UNTIED)
    tie_block(c, column, c->schedule->blockings[monomial - LO_BLOCK_SYMBOL(0)], instance);
  return column;
}

/* ROW += SIGN * POLY, or false. */
static bool add(lo_constraints *c, lo_constraint *row, int sign, const lo_poly *poly,
                lo_instance instance) {
  for (int i = 0; poly && i < poly->count; i++) {
    lo_term term = poly->terms[i];
    int column = term.monomial ? column_of(c, term.monomial, instance) : 0;
    int64_t *sum = &row->at[column];
    if ((term.monomial && !column) || __builtin_add_overflow(*sum, sign * term.coefficient, sum) ||
        *sum == INT64_MIN)
      return false;
  }
  return poly != NULL;
}

void lo_suppose(lo_constraints *c, lo_instance instance, const lo_poly *bound) {
  lo_constraint row = {.at = {0}};
  push(c, &row, add(c, &row, 1, bound, instance));
}

void lo_suppose_not(lo_constraints *c, lo_instance instance, const lo_poly *bound) {
  lo_constraint row = {.at = {-1}};
  push(c, &row, add(c, &row, -1, bound, instance));
}

void lo_suppose_all(lo_constraints *c, lo_instance instance, lo_domain domain) {
  for (int i = 0; i < domain.count; i++)
    lo_suppose(c, instance, domain.bounds[i]);
}

void lo_suppose_gap(lo_constraints *c, const lo_poly *first, const lo_poly *second, int64_t least,
                    int64_t most) {
  for (int sign = 1; sign >= (least == most ? 1 : -1); sign -= 2) {
    lo_constraint row = {.at = {sign > 0 ? -least : most}, .equality = least == most};
    if (row.at[0] != LO_UNLIMITED)
      push(c, &row, add(c, &row, sign, second, LO_SECOND) && add(c, &row, -sign, first, LO_FIRST));
  }
}

void lo_suppose_advance(lo_constraints *c, int symbol, int64_t least, int64_t most) {
  lo_term term = {(lo_monomial)symbol, 1};
  lo_poly poly = {&term, 1};
  lo_suppose_gap(c, &poly, &poly, least, most);
}
