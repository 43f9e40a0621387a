/* Spare isl the sets that are plainly empty, as nearly all are, and the constraints that cannot
   matter.  Equalities with a unit coefficient are substituted away.  A contradiction is then a
   false constant, or two rows that face away from each other.  This shares nothing with
   support/linear.c, on which the analysis and the loop generator rest. */
#include <stdlib.h>
#include <string.h>

#include "constraints.h"

static void copy_row(lo_constraint *to, const lo_constraint *from, int columns) {
  memmove(to->at, from->at, (size_t)columns * sizeof *to->at);
  to->equality = from->equality;
}

static void drop_row(lo_matrix *m, int row) {
  copy_row(&m->rows[row], &m->rows[--m->size.rows], m->size.columns);
}

/* Divide ROW by the divisor common to its unknowns.  False if it cannot hold. */
static bool reduce(lo_constraint *row, int columns) {
  int64_t divisor = 0;
  for (int c = 1; c < columns && divisor != 1; c++)
    if (row->at[c])
      divisor = lo_gcd(divisor, llabs(row->at[c]));
  if (!divisor)
    return row->equality ? row->at[0] == 0 : row->at[0] >= 0;
  if (row->equality && row->at[0] % divisor)
    return false;
  for (int c = 0; divisor > 1 && c < columns; c++)
    row->at[c] = lo_floor_divide(row->at[c], divisor);
  return true;
}

/* Clear COLUMN of ROW with a multiple of PIVOT, which has 1 or -1 there.  False on overflow. */
static bool clear(lo_constraint *row, const lo_constraint *pivot, int column, int columns) {
  int64_t factor = row->at[column] * pivot->at[column], product = 0;
  for (int c = 0; factor && c < columns; c++)
    if (__builtin_mul_overflow(factor, pivot->at[c], &product) ||
        __builtin_sub_overflow(row->at[c], product, &row->at[c]) || row->at[c] == INT64_MIN)
      return false;
  return true;
}

static void substitute(lo_matrix *m, int which) {
  int columns = m->size.columns, column = columns - 1;
  while (column && llabs(m->rows[which].at[column]) != 1)
    column--;
  if (!column)
    return;
  /* The pivot clears itself too, and a row that overflows says nothing any more. */
  lo_constraint pivot;
  copy_row(&pivot, &m->rows[which], columns);
  for (int r = 0; r < m->size.rows; r++)
    if (!clear(&m->rows[r], &pivot, column, columns))
      memset(m->rows[r].at, 0, sizeof m->rows[r].at);
}

static bool face_away(const lo_constraint *a, const lo_constraint *b, int columns) {
  for (int c = 1; c < columns; c++)
    if (a->at[c] != -b->at[c])
      return false;
  return a->at[0] < -b->at[0];
}

bool lo_simplify(const lo_matrix *from, lo_matrix *to) {
  int rows = from->size.rows, columns = from->size.columns;
  to->size = from->size;
  for (int r = 0; r < rows; r++)
    copy_row(&to->rows[r], &from->rows[r], columns);
  for (int r = 0; r < rows; r++)
    if (to->rows[r].equality) {
      if (!reduce(&to->rows[r], columns))
        return false;
      substitute(to, r);
    }
  /* A linear hash: those of opposite rows add up to zero. */
  uint64_t hashes[LO_CONSTRAINT_ROWS];
  for (int r = 0; r < rows; r++) {
    if (!reduce(&to->rows[r], columns))
      return false;
    hashes[r] = 0;
    for (int c = 1; c < columns; c++)
      hashes[r] = hashes[r] * 31 + (uint64_t)to->rows[r].at[c];
    for (int other = 0; hashes[r] && other < r; other++)
      if (hashes[r] + hashes[other] == 0 && face_away(&to->rows[r], &to->rows[other], columns))
        return false;
  }
  return true;
}

static bool is_two_sided(const lo_matrix *m, int column) {
  bool above = false, below = false;
  for (int r = 0; r < m->size.rows; r++) {
    int64_t a = m->rows[r].at[column];
    below |= a > 0 || (a && m->rows[r].equality);
    above |= a < 0 || (a && m->rows[r].equality);
  }
  return above && below;
}

static bool is_constant(const lo_constraint *row, int columns) {
  for (int c = 1; c < columns; c++)
    if (row->at[c])
      return false;
  return true;
}

/* Each round but the last removes a column. */
void lo_drop_slack(lo_matrix *m) {
  for (int before = 0; before != m->size.columns;) {
    before = m->size.columns;
    for (int c = before - 1; c > 0; c--) {
      if (is_two_sided(m, c))
        continue;
      for (int r = m->size.rows - 1; r >= 0; r--)
        if (m->rows[r].at[c])
          drop_row(m, r);
      m->size.columns--;
      for (int r = 0; r < m->size.rows; r++)
        m->rows[r].at[c] = m->rows[r].at[m->size.columns];
    }
  }
  for (int r = m->size.rows - 1; r >= 0; r--)
    if (is_constant(&m->rows[r], m->size.columns))
      drop_row(m, r);
}
