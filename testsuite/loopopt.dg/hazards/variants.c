/* Loops that look fit to be forwarded, packed or rolled up, and are not. */
/* { dg-do compare } */
/* { dg-options "-O2 -march=x86-64-v3 +no-restructure-heuristics +no-skew -fno-strict-aliasing" } */
/* { dg-stats * restructured >=6 } */
#define T unsigned
#include "../trial.h"

#define BESIDE_COLUMNS(name, first, statements) \
  NEST(name) {                                  \
    for (int j = 0; j < m; j++)                 \
      for (int i = first; i < n; i++) {         \
        T next;                                 \
        statements;                             \
        b[i * p + j] = next ^ c[i * p + j];     \
      }                                         \
  }

BESIDE_COLUMNS(forwarded, 1, a[i] = next = a[i - 1] * 3 + 1)
BESIDE_COLUMNS(two_stores_to_the_place, 1, a[i] = next = a[i - 1] * 3 + 1; a[i - 1] = d[i]; d[i + 1] = a[i - 1] + a[0])
BESIDE_COLUMNS(store_is_conditional, 1, next = a[i - 1] * 3 + 1; if (d[i] & 1) a[i] = next)
BESIDE_COLUMNS(longer_distance, 2, a[i] = next = a[i - 2] * 3 + 1)
BESIDE_COLUMNS(load_has_another_type, 1, a[i] = next = *(unsigned char *)&a[i - 1] * 3 + 1)

NEST(panel_overwritten) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) {
      for (int k = 0; k < n; k++)
        c[i * p + j] += a[i * p + k] * b[j * p + k];
      b[j * p + i] += 1;
    }
}

NEST(panel_read_under_a_condition) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++)
      for (int k = 0; k < n; k++)
        c[i * p + j] += a[i * p + k] & 1 ? b[j * p + k] : 1;
}

NEST(panel_first_needed_in_a_later_row) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j <= i; j++)
      for (int k = 0; k < m; k++)
        c[i * p + j] += a[i * p + k] * b[j * p + k];
}

LOOP(copies_differ_in_a_constant) {
  for (int i = 0; i < n; i += 2) {
    a[i] = a[i + 1] * 3;
    a[i + 1] = a[i + 2] * 5;
  }
}

LOOP(copies_differ_in_a_place) {
  for (int i = 0; i < n; i += 2) {
    a[i] = a[i + 1] * b[i];
    a[i + 1] = a[i + 2] * b[i];
  }
}

LOOP(copies_differ_in_an_operation) {
  for (int i = 0; i < n; i += 2) {
    a[i] = a[i + 1] >> (b[i] & 7);
    a[i + 1] = a[i + 2] % (b[i + 1] | 7);
  }
}

LOOP(copies_differ_in_their_order_of_operands) {
  for (int i = 0; i < n; i += 2) {
    T x = a[i + 1], y = b[i];
    a[i] = x - y;
    x = a[i + 2], y = b[i + 1];
    a[i + 1] = y - x;
  }
}

NEST(panel_read_only_for_some_rows) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++)
      for (int k = 0; k < n; k++)
        if (a[i * p + k] & 1)
          c[i * p + j] += b[j * p + k];
}

NEST(panel_overwritten_through_indices) {
  static T product[LONG_SIDE][LONG_SIDE];
  for (int i = 0; i < n; i++) {
    for (int j = 0; j < m; j++)
      for (int k = 0; k < n; k++)
        product[i][j] += (i + k) * b[j * p + k];
    d[i * i & 15] = i;
  }
  keep(product[16][0]);
}
