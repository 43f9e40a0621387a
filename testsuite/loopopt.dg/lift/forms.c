/* The ways in which people write a nest.  Each walks down columns, and must be turned round. */
/* { dg-do compare } */
/* { dg-additional-options "+count-versions -fno-math-errno" } */
/* { dg-json {[.functions[] | select(.loops[0].file // "" | endswith("forms.c")) | select(any(.loops[]; .vectorized == "yes" and (.applied | index("interchange"))) | not) | .name] | if . == [] then true else . end} } */
/* { dg-stats * restructured >=16 } */
#include <math.h>

#include "../trial.h"

NEST(unsigned_indices) {
  unsigned rows = n > 0 ? n : 0, columns = m > 0 ? m : 0, pitch = p > 0 ? p : 0;
  for (unsigned j = 0; j < columns; j++)
    for (unsigned i = 1; i < rows; i++)
      a[i * pitch + j] += a[(i - 1) * pitch + j];
}

NEST(long_indices_and_inclusive_bounds) {
  for (long j = 0; j <= m - 1L; j++)
    for (long i = 1; i <= n - 1L; i++)
      a[i * p + j] += a[(i - 1) * p + j];
}

NEST(size_t_indices) {
  size_t rows = n > 0 ? n : 0, columns = m > 0 ? m : 0, pitch = p > 0 ? p : 0;
  for (size_t j = 0; j != columns; j++)
    for (size_t i = 0; i != rows; i++)
      b[j] += a[i * pitch + j];
}

NEST(counting_down) {
  for (int j = m - 1; j >= 0; j--)
    for (int i = n - 2; i >= 0; i--)
      a[i * p + j] -= a[(i + 1) * p + j];
}

NEST(steps_of_two) {
  for (int j = 0; j < m; j++)
    for (int i = 2; i < n; i += 2)
      a[i * p + j] += a[(i - 2) * p + j];
}

NEST(triangular) {
  for (int j = 0; j < n; j++)
    for (int i = j + 1; i < n; i++)
      b[j] += a[i * p + j];
}

NEST(imperfect) {
  for (int j = 0; j < m; j++) {
    a[j] = b[j];
    for (int i = 1; i < n; i++)
      a[i * p + j] = a[(i - 1) * p + j] / 2 + b[i * p + j];
    c[j] = b[j] * 2;
  }
}

static T grid[64][80];

NEST(global_array) {
  if (overlapping || n > 64 || m > 80)
    return;
  memcpy(grid, fresh, sizeof grid);
  for (int j = 0; j < m; j++)
    for (int i = 1; i < n; i++)
      grid[i][j] = grid[i - 1][j] * b[i] + c[j];
  keep_all((T *)grid, sizeof grid / sizeof(T));
}

NEST(variable_length_array) {
  typedef T row[p > 0 ? p : 1];
  row *rows = (row *)a;
  for (int j = 0; j < m; j++)
    for (int i = 1; i < n; i++)
      rows[i][j] += rows[i - 1][j];
}

NEST(walking_pointers) {
  for (T *top = a, *out = b; top < a + m; top++, out++) {
    T sum = 0, *at = top;
    for (int i = 0; i < n; i++, at += p)
      sum += *at;
    *out = sum;
  }
}

static void column_sums(T *restrict sums, const T *restrict rows, int n, int m, int p) {
  for (int j = 0; j < m; j++) {
    sums[j] = 0;
    for (int i = 0; i < n; i++)
      sums[j] += rows[i * p + j];
  }
}

NEST(accumulator_from_store_motion) {
  if (!overlapping && p > 0)
    column_sums(b, a, n, m, p);
}

NEST(condition_in_the_body) {
  for (int j = 0; j < m; j++)
    for (int i = 0; i < n; i++)
      if (a[i * p + j] > 0)
        b[j] += a[i * p + j];
}

NEST(maximum) {
  for (int j = 0; j < m; j++) {
    T most = -1;
    for (int i = 0; i < n; i++)
      most = a[i * p + j] > most ? a[i * p + j] : most;
    b[j] = most;
  }
}

NEST(pure_calls) {
  for (int j = 0; j < m; j++)
    for (int i = 0; i < n; i++)
      b[j] += sqrtf(fabsf(a[i * p + j]));
}

NEST(written_with_goto) {
  int i, j = 0;
  if (n < 1 || m < 1)
    return;
column:
  i = 0;
row:
  b[j] += a[i * p + j];
  if (++i < n)
    goto row;
  if (++j < m)
    goto column;
}

NEST(five_deep) {
  int few = overlapping ? 1 : n < 3 ? n
                                    : 2;
  for (int r = 0; r < few; r++)
    for (int s = 0; s < few; s++)
      for (int j = 0; j < m; j++)
        for (int t = 0; t < few; t++)
          for (int i = 0; i < n; i++)
            b[(r * 2 + s) * p + j] += a[i * p + j] * c[(r + s + t) * p + i];
}
