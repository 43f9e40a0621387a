/* Values that a rewrite takes out of a statement, and that only look fit to be shared with others. */
/* { dg-do compare } */
/* { dg-options "-O2 -march=x86-64-v3 +no-restructure-heuristics -fno-tree-sink -fno-tree-pre" } */
/* { dg-stats * restructured >=7 } */
#include "../trial.h"

#define COSTLY(i) (c[i] / (c[i] * c[i] + 1))

LOOP(first_user_has_a_narrower_range) {
  for (int i = 1; i < n; i++) {
    T t = COSTLY(i);
    if (i < p)
      b[i] = t * 3;
    a[i] = a[i - 1] / 2 + t;
  }
}

NEST(later_user_is_in_an_inner_loop) {
  for (int i = 1; i < n; i++) {
    T t = COSTLY(i);
    a[i] = a[i - 1] / 2 + t;
    for (int j = 0; j < m; j++)
      b[j * p + i] += t;
  }
}

NEST(first_user_is_in_an_inner_loop) {
  for (int i = 1; i < n; i++) {
    T t = COSTLY(i);
    for (int j = 0; j < 40; j++)
      d[0] = d[0] / 2 + t;
    a[i] = a[i - 1] / 2 + t;
  }
}

LOOP(element_is_stored_under_a_condition) {
  for (int i = 1; i < n; i++) {
    T t = COSTLY(i);
    if (d[i] > 0)
      b[i] = t;
    a[i] = a[i - 1] / 2 + t;
  }
}

LOOP(element_is_overwritten) {
  T sum = 0;
  for (int i = 0; i < n; i++) {
    T t = COSTLY(i);
    b[i] = t;
    if (d[i] > 0)
      b[i] = d[i] * 3;
    sum = sum / 2 + t;
    a[i] = sum;
  }
}

NEST(forwarded_value_is_itself_forwarded) {
  for (int j = 0; j < m; j++)
    for (int i = 1; i < n; i++) {
      T old = a[i - 1];
      a[i] = d[i] - old;
      c[i] = old;
      b[i * p + j] = c[i - 1] + old;
    }
}

NEST(forwarded_place_is_overwritten_by_its_reader) {
  for (int j = 0; j < m; j++)
    for (int i = 1; i < n; i++) {
      a[n - i] = a[i - 1] / 2;
      b[i * p + j] = a[i - 1];
      a[i] = c[i * p + j];
    }
}

NEST(forwarded_store_has_a_narrower_range) {
  for (int j = 0; j < m; j++)
    for (int i = 1; i < n; i++) {
      if (i > j)
        a[i] = d[i] - a[i - 1];
      b[i * p + j] += c[i * p + j];
    }
}

/* The store to c[7] lies between two loads of its place, but only in a second copy. */
LOOP(only_the_first_copy_shares_its_load) {
  for (long i = 0; i < n; i += 2) {
    T x = c[i];
    a[i] = a[i + 1] + x;
    c[7] = d[i];
    b[i] = a[i + 2] - x;
    a[i + 1] = a[i + 2] + c[i + 1];
    c[7] = d[i + 1];
    b[i + 1] = a[i + 3] - c[i + 1];
  }
}
