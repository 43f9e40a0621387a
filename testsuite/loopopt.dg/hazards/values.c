/* Values that pass from one statement to another, and sums that may not move into memory. */
/* { dg-do compare } */
/* { dg-options "-O2 -march=x86-64-v3 +no-restructure-heuristics" } */
/* { dg-stats * restructured >=15 } */
#define T unsigned
#include "../trial.h"

LOOP(swap) {
  for (int i = 0; i < n; i++) {
    T old = a[i];
    a[i] = b[i];
    b[i] = old;
  }
}

NEST(load_used_in_a_loop_that_overwrites_it) {
  for (int j = 0; j < m; j++) {
    T pivot = a[j];
    for (int i = 0; i < n; i++)
      a[i * p + j] += pivot;
  }
}

LOOP(shared_value_stored_under_a_condition) {
  for (int i = 1; i < n; i++) {
    T x = b[i - 1] * 3 + 1;
    if (c[i] & 1)
      a[i] = x;
    b[i] = x ^ d[i];
  }
}

LOOP(shared_value_overwritten) {
  for (int i = 1; i < n; i++) {
    T x = b[i - 1] * 3 + 1;
    a[i] = x;
    a[p] = c[i];
    b[i] = x ^ d[i];
  }
}

#define COLUMNS(name, before, inside, after) \
  NEST(name) {                               \
    for (int j = 0; j < m; j++) {            \
      T sum = 1;                             \
      before;                                \
      for (int i = 0; i < n; i++) {          \
        sum = sum * 3 + a[i * p + j];        \
        inside;                              \
      }                                      \
      after;                                 \
    }                                        \
  }

COLUMNS(result_read_meanwhile, , sum += b[i], b[j] = sum)
COLUMNS(result_stored_under_a_condition, , , if (d[j] & 1) b[j] = sum; c[j] = sum + 1)
COLUMNS(result_stored_only_sometimes, , , if (sum & 1) b[j] = sum)
COLUMNS(result_stored_for_some_columns, , , if (j < n) b[j] = sum; c[j] = sum + 1)
COLUMNS(result_is_narrower, , , ((unsigned char *)b)[j] = sum >> 9)
COLUMNS(every_value_stored, , c[i * p + j] = sum, )
COLUMNS(running_value_read_meanwhile, , c[i * p + j] = b[i]; b[j] = sum, )
COLUMNS(running_value_overwritten, , b[j] = sum; b[i] = 7, )
COLUMNS(another_value_stored, , b[j] = sum + 1, )
COLUMNS(first_value_overwritten, sum = b[j]; b[n] = 5, , b[j] = sum)
COLUMNS(other_first_value, sum = c[j], , b[j] = sum)

NEST(running_value_of_a_loop_that_may_be_empty) {
  for (int j = 0; j < m; j++) {
    T sum = 1;
    for (int i = 0; i < j - 3; i++)
      b[j] = sum = sum * 3 + a[i * p + j];
  }
}

NEST(other_value_if_the_loop_is_empty) {
  for (int j = 0; j < m; j++) {
    T sum = 1, result = 9;
    for (int i = 0; i < j - 3; i++)
      result = sum = sum * 3 + a[i * p + j];
    b[j] = result;
  }
}

LOOP(carried_value_reads_unknown_places) {
  T before = 1;
  for (int i = 0; i < n; i++) {
    T now = b[c[i] & 15] * 3;
    a[i] = now - before;
    before = now;
  }
}

LOOP(carried_quotient) {
  T before = 1, *divisors = HIDDEN(d + 1);
  for (int i = -1; i < n; i++)
    HIDDEN(divisors)
  [i] = i + 1;
  for (int i = 0; !overlapping && i < n; i++) {
    a[i] = before;
    before = b[i] / divisors[i];
  }
}

NEST(statement_after_triangle_uses_a_variable) {
  for (int j = 0; j < n; j++) {
    T sum = 0;
    for (int k = 0; k < j; k++)
      sum += a[k] * b[k * p + j];
    a[j] ^= sum;
    c[j] = sum;
  }
}
