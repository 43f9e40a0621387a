/* Values that look invariant, or equal, and are not; and loads that must not be made early. */
/* { dg-do compare } */
/* { dg-options "-O2 -march=x86-64-v3 +no-restructure-heuristics" } */
/* { dg-stats * restructured >=10 } */
#define T unsigned
#include "../trial.h"

LOOP(bound_overwritten) {
  *HIDDEN(c) = n > 0 ? n : 0;
  for (T i = 0; i < *c; i++)
    a[i] = (a[i] + b[i]) & 31;
}

LOOP(bound_overwritten_through_indices) {
  *HIDDEN(c) = n > 0 ? n : 0;
  for (T i = 0; i < *c; i++)
    a[b[i] & 7] = i & 31;
}

LOOP(bound_stored_in_the_loop) {
  *HIDDEN(c) = n > 0 ? n : 0;
  for (T i = 0; i < *c; i++) {
    a[i] = b[i] & 31;
    *c -= *c > 0;
  }
}

LOOP(first_bound_differs_from_the_rest) {
  T offset = HIDDEN(p & 3), *at = HIDDEN(c);
  *HIDDEN(c) = 2;
  for (int i = 0; i < n; i++) {
    a[i] = b[i + offset] & 3;
    offset = *at;
  }
}

LOOP(two_invariant_offsets) {
  HIDDEN(c)
  [0] = 1;
  HIDDEN(c)
  [1] = 2;
  for (int i = 0; i < n; i++)
    a[i] = (b[i + (long)c[0]] - b[i + (long)c[1]]) & 3;
}

LOOP(load_that_never_happens) {
  const int *nowhere = HIDDEN((int *)NULL);
  for (int i = 0; i < n; i++)
    if (b[i] == 0x12345678)
      a[i + *nowhere] = 1;
}

LOOP(division_that_never_happens) {
  int zero = HIDDEN(0);
  for (int i = 0; i < n; i++)
    if (b[i] == 0x12345678)
      a[i + p / zero] = 1;
}

/* The first store makes a pointer, a divisor or a condition what it must be. */
typedef unsigned long __attribute__((may_alias)) word;

LOOP(pointer_valid_after_store) {
  static const long offset = 1;
  word cells[2 * 2051] = {0}, *to = HIDDEN(&cells[0]), *const from = HIDDEN(&cells[0]);
  for (int i = 0; i < n; i++) {
    to[i] = (word)&offset;
    a[i] = b[i + *(const long *)*from];
  }
}

LOOP(divisor_valid_after_store) {
  T *divisor = HIDDEN(a);
  *HIDDEN(a) = 0;
  for (int i = 0; !overlapping && i < n; i++) {
    a[i] = 2;
    c[i] = b[i + (long)(4 / *divisor)];
  }
}

NEST(bound_of_a_loop_that_does_not_run) {
  const int *offset = HIDDEN(n > 0 ? &p : NULL);
  for (int j = 0; j < m; j++) {
    a[j] = 1;
    for (int i = 0; i < n; i++)
      a[j] += b[i * m + j + (long)*offset];
  }
}

LOOP(subscript_chosen_by_data) {
  for (int i = 0; i < n; i++) {
    int at = i;
    if (c[i] & 1) {
      at = i + 2;
      d[i] = 1;
    }
    a[i] = b[at];
  }
}

LOOP(array_chosen_by_data) {
  for (int i = 0; i < n; i++) {
    const T *from = b;
    if (c[i] & 1) {
      from = c;
      d[i] = 1;
    }
    a[i] = from[i];
  }
}

LOOP(arrays_swapped) {
  for (int i = 0; i < n; i++) {
    T *to = a;
    to[i + 1] = b[i] + c[i];
    a = b;
    b = to;
  }
}

LOOP(distance_between_arrays) {
  for (int i = 0; i < n; i++)
    if (c + i - d > 3)
      a[i] += b[i];
}

NEST(inner_loop_under_a_condition) {
  for (int j = 0; j < m; j++)
    if (c[j] & 1)
      for (int i = 0; i < n; i++)
        a[i * p + j] += b[j];
}

LOOP(all_but_one_iteration) {
  for (int i = 0; i < n; i++)
    if (i != p)
      a[i + 1] += a[i] * b[i];
}

NEST(index_left_by_inner_loop) {
  int last = 0;
  for (int j = 0; j < m; j++) {
    for (int i = 0; i < n; i++) {
      a[j] += b[last];
      last = i;
    }
    c[j] = b[last];
  }
}
