/* Conditions and bounds that say several affine things at once. */
/* { dg-do compare } */
/* { dg-option-sets "+count-versions" "+count-versions -O2" "-O2 -march=x86-64 -mno-avx +no-restructure-heuristics" } */
#include "../trial.h"

#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))

NEST(padded_filter) {
  for (int x = 0; x < n; x++) { /* { dg-if !+no-* dg-loop applied interchange } */
    T sum = 0;
    for (int t = 0; t < m; t++)
      if (x + t - m / 2 >= 0 && x + t - m / 2 < n)
        sum += c[t] * b[x + t - m / 2];
    a[x] = sum;
  }
}

NEST(range_check) {
  for (int x = 0; x < n; x++) { /* { dg-if !+no-* dg-loop applied interchange } */
    T sum = 0;
    for (int t = 0; t < m; t++)
      if ((unsigned)(x + t - m / 2) < (unsigned)n)
        sum += c[t] * b[x + t - m / 2];
    a[x] = sum;
  }
}

/* A negative limit is a huge one, which some negative values are below. */
LOOP(range_check_with_any_limit) {
  for (int i = 0; i < n; i++)
    a[i] = (unsigned)(i - 30) < (unsigned)p ? b[i] / c[i] : d[i];
}

LOOP(outside_a_range) {
  for (int i = 0; i < n; i++)
    a[i] = (unsigned long)(i - p) > 20 ? b[i] / c[i] : d[i];
}

NEST(continue_around_a_loop) {
  for (int i = 0; i < n; i++) { /* { dg-if !+no-* dg-loop applied interchange } */
    if ((i < m / 4) | (i > n - m / 8))
      continue;
    for (int k = 0; k < m; k++)
      a[i] += b[k * p + i];
  }
}

NEST(clipped_window) {
  int r = m / 2;
  for (int i = 0; i < n; i++) { /* { dg-if !+no-* dg-loop applied interchange } */
    T sum = 0;
    for (int k = MAX(0, i - r); k < MIN(n, i + r + 1); k++)
      sum += b[k] * c[k - i + r];
    a[i] = sum;
  }
}

NEST(clipped_taps) {
  for (int i = 0; i < n + m - 1; i++) { /* { dg-if !+no-* dg-loop applied interchange } */
    int first = MAX(0, i - n + 1), last = MIN(i, m - 1);
    T sum = 0;
    for (int k = first; k <= last; k++)
      sum += c[k] * b[i - k];
    a[i] = sum;
  }
}

NEST(sliding_window) {
  for (int i = 0; i < n; i++) { /* { dg-if !+no-* dg-loop applied interchange } */
    T sum = 0;
    for (int k = i; k < i + m; k++)
      sum += b[k] * c[k - i];
    a[i] = sum;
  }
}

NEST(tiled_by_hand) {
  for (int block = 0; block < m; block += 16) /* { dg-if !+no-* dg-loop applied jam } */
    for (int i = 0; i < n; i++)
      for (int k = block; k < MIN(block + 16, m); k++)
        a[i] += b[k * p + i] * c[k];
}

/* Outside the border it stores what another element holds, which is not to leave it alone. */
LOOP(copied_outside_the_border) {
  for (int i = 0; i < n; i++) {
    T next = a[i + 1];
    a[i] = i >= p ? next / b[i] : next;
  }
}

/* Neither bound is a conjunction. */
NEST(widened_window) {
  for (int i = 0; i < n; i++) {
    T sum = 0;
    for (int k = MIN(3, i); k < MAX(m, i); k++)
      sum += b[k * p + i];
    a[i] = sum;
  }
}

/* Each of these needs the very first or last count of its inner loop. */
NEST(recurrence_in_a_window) {
  for (int i = 0; i < n; i++) {
    int first = MAX(1, i - 9), end = MIN(m, i + 9);
    for (int k = first; k < end; k++)
      a[k * p + i] = b[k] - a[(k - 1) * p + i] / 2;
  }
}

NEST(carried_value_in_a_window) {
  for (int i = 0; i < n; i++) {
    int first = MAX(0, i - 19), end = MIN(m, i + 19);
    T before = 0;
    for (int k = first; k < end; k++) {
      a[i * p + k] = b[k] - before;
      before = b[k];
    }
  }
}

NEST(banded_solve) {
  for (int j = 0; j < n; j++) {
    int end = MIN(j, m);
    for (int k = 0; k < end; k++)
      a[j] -= a[k] * b[k * p + j];
    a[j] /= 3;
  }
}
