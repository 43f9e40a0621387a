/* A variable that is loaded again in each iteration is not always a copy of one element. */
/* { dg-do compare } */
/* { dg-options "-O2 -march=x86-64-v3 +no-restructure-heuristics" } */
/* { dg-stats * restructured >=8 } */
#define T unsigned
#include "../trial.h"

#define RELOADED(name, first, statements) \
  NEST(name) {                            \
    for (int j = 0; j < m; j++) {         \
      T x = first;                        \
      for (int i = 0; i < n; i++) {       \
        statements;                       \
      }                                   \
    }                                     \
  }

RELOADED(copy_of_one_element, b[j], a[i * p + j] += x; x = b[j])
RELOADED(other_first_value, c[j], a[i * p + j] += x; x = b[j])
RELOADED(element_changes, b[j], a[i * p + j] += x; x = b[j]; c[i * p + j] = 1; b[j] = i)
RELOADED(
    changed_between_reloads, b[j], x *= 3; for (int k = 0; k < n; k++) { a[k * p + j] += x; x = b[j]; })
RELOADED(element_moves, b[j], a[i * p + j] += x; x = b[i + j])

#define COLUMNS(name, before)         \
  NEST(name) {                        \
    for (int j = 0; j < m; j++) {     \
      T sum = c[j];                   \
      before;                         \
      for (int i = 0; i < n; i++)     \
        sum = sum * 3 + a[i * p + j]; \
      b[j] = sum;                     \
    }                                 \
  }

COLUMNS(first_value_stored_sometimes, if (d[j] & 1) b[j] = sum)
COLUMNS(first_value_overwritten, b[j] = sum; b[n - j + m] = 5; b[2 * j] = 6)

NEST(running_value_of_a_triangle) {
  for (int j = 0; j < m; j++) {
    T sum = 1;
    for (int i = j; i < n; i++) {
      b[j] = sum = sum * 3 + a[i * p + j];
      c[i * p + j] = sum;
    }
    d[j] += sum;
  }
}

NEST(result_stored_for_some_columns) {
  for (int j = 0; j < m; j++) {
    T sum = 1;
    for (int i = 0; i < n; i++)
      sum = sum * 3 + a[i * p + j];
    c[j] += sum;
    if (j < 9)
      b[j] = sum;
  }
}
