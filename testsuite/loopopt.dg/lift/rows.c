/* Rows behind a table of pointers.  As `p` varies they overlap, coincide or fall through memory. */
/* { dg-do compare } */
/* { dg-additional-options "+count-versions" } */
#define T unsigned
#include "../trial.h"

/* Table WHICH, with rows STEP apart. */
DRIVER T **rows(int which, T *first, int step, int n, int m) {
  static T *tables[3][2 * LONG_SIDE + 2];
  for (int i = 0; i <= 2 * (n > m ? n : m); i++)
    tables[which][i] = first + (long)i * step;
  return tables[which];
}

NEST(column_scan) {
  T **x = rows(0, a, p, n, m);
  for (int j = 0; j < m; j++) /* { dg-loop applied "interchange version" vectorized yes } */
    for (int i = 1; i < n; i++)
      x[i][j] = x[i][j] * 3 + x[i - 1][j];
}

NEST(rows_and_a_plain_array) {
  T **x = rows(0, a, p, n, m);
  for (int j = 0; j < m; j++) /* { dg-loop applied "interchange version" vectorized yes } */
    for (int i = 0; i < n; i++)
      b[j] = b[j] * 3 + x[i][j];
}

NEST(two_tables) {
  T **x = rows(0, a, p, n, m), **y = rows(1, b, p, n, m);
  for (int j = 0; j < m; j++) /* { dg-loop applied "interchange version" vectorized yes } */
    for (int i = 0; i < n; i++)
      x[i][j] = x[i][j] * 3 + y[i][j];
}

NEST(product) {
  T **x = rows(0, a, p, n, m), **y = rows(1, b, p, n, m), **z = rows(2, c, p, n, m);
  for (int i = 0; i < n; i++) /* { dg-loop applied "interchange jam version" vectorized yes } */
    for (int j = 0; j < m; j++)
      for (int k = 0; k < n; k++)
        z[i][j] = z[i][j] * 3 + x[i][k] * y[k][j];
}

/* The rows of the two matrices take turns in memory, so that only comparing them all parts them. */
NEST(product_of_interleaved_rows) {
  T **x = rows(0, a, 2 * (m + n), n, m), **z = rows(1, a + (p > m ? m + n : p), 2 * (m + n), n, m);
  if (overlapping || n > 33 || m > 33)
    return;
  for (int i = 0; i < n; i++) /* { dg-loop applied "interchange version" } */
    for (int j = 0; j < m; j++)
      for (int k = 0; k < n; k++)
        z[i][j] = z[i][j] * 3 + x[k][j];
}

NEST(two_pointers_in_each_entry) {
  struct pair {
    T *to, *from;
  };
  static struct pair pairs[LONG_SIDE];
  struct pair *table = HIDDEN(&pairs[0]);
  for (int i = 0; i < n; i++)
    *HIDDEN(&pairs[i]) = (struct pair){a + (long)i * p, b + (long)i * p};
  for (int j = 0; j < m; j++) /* { dg-loop applied "interchange version" vectorized yes } */
    for (int i = 0; i < n; i++)
      table[i].to[j] = table[i].to[j] * 3 + table[i].from[j];
}

NEST(illegal_directions) {
  T **x = rows(0, a, p, n, m);
  for (int j = 1; j < m; j++) /* { dg-loop applied !interchange } */
    for (int i = 0; i < n - 1; i++)
      x[i][j] += x[i + 1][j - 1];
}

NEST(in_good_order) {
  T **x = rows(0, a, p, n, m);
  for (int i = 0; i < n; i++) /* { dg-loop applied "" vectorized yes } */
    for (int j = 0; j < m; j++)
      x[i][j] *= 3;
}
