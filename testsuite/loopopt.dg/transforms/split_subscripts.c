/* A subscript that is one of several affine ones is taken case by case. */
/* { dg-do compare } */
/* { dg-option-sets "+count-versions"  "+no-split-subscripts" "-O2 -march=x86-64 -mno-avx +no-restructure-heuristics" } */
/* { dg-if +no-split-subscripts dg-json {all(.functions[].loops[].applied[]?; . != "split-subscripts")} } */
#include "../trial.h"

static inline int clamp(int value, int least, int most) {
  return value < least ? least : value > most ? most
                                              : value;
}

/* GCC 11 carries the first subscript from one iteration to the next, which keeps the loop scalar. */
LOOP(clamped_neighbours) {
  /* { dg-if {!+no-* gcc>=12} dg-loop .+1 vectorized yes } */
  for (int i = 0; i < n; i++) /* { dg-if !+no-* dg-loop applied split-subscripts } */
    a[i] = b[clamp(i - 2, 0, n - 1)] + b[clamp(i - 1, 0, n - 1)] - b[clamp(i + 2, 0, n - 1)];
}

LOOP(periodic) {
  for (int i = 0; i < n; i++) /* { dg-if !+no-* dg-loop applied split-subscripts vectorized yes } */
    a[i] = b[i == 0 ? n - 1 : i - 1] + b[i == n - 1 ? 0 : i + 1] - 2 * b[i];
}

LOOP(rotated_store) {
  for (int i = 0; i < n; i++) /* { dg-if !+no-* dg-loop applied split-subscripts vectorized yes } */
    a[i + n / 3 < n ? i + n / 3 : i + n / 3 - n] = b[i] / c[i];
}

NEST(clamped_filter) {
  for (int x = 0; x < n; x++) { /* { dg-if !+no-* dg-loop applied split-subscripts } */
    T sum = 0;
    for (int t = 0; t < m; t++)
      sum += c[t] * b[clamp(x + t - m / 2, 0, n - 1)];
    a[x] = sum;
  }
}

NEST(mirrored_filter) {
  for (int x = 0; x < n; x++) { /* { dg-if !+no-* dg-loop applied split-subscripts } */
    T sum = 0;
    for (int t = 0; t < m; t++) {
      int at = __builtin_abs(x + t - m / 2);
      sum += c[t] * b[at >= n ? 2 * n - 2 - at : at];
    }
    a[x] = sum;
  }
}

NEST(clamped_in_two_dimensions) {
  for (int y = 0; y < m; y++) /* { dg-if !+no-* dg-loop applied split-subscripts } */
    for (int x = 0; x < n; x++) {
      T sum = 0;
      for (int dy = -1; dy <= 1; dy++)
        for (int dx = -1; dx <= 1; dx++)
          sum += b[clamp(y + dy, 0, m - 1) * n + clamp(x + dx, 0, n - 1)];
      a[y * n + x] = sum;
    }
}

LOOP(chosen_by_data) {
  for (int i = 0; i < n; i++)
    a[i] = c[i] * b[c[i] > 0 ? i : i + 1];
}

LOOP(in_place) {
  for (int i = 0; i < n; i++)
    a[i] = a[clamp(i + p, 0, n - 1)] / 2 + b[i];
}

LOOP(many_stores_to_the_edge) {
  for (int i = 0; i < n; i++)
    a[clamp(i + p, 0, n - 1)] += b[i];
}

/* Only the first iterations read the place that all of them store to. */
LOOP(reads_its_own_place_at_first) {
  for (int i = 0; i < n; i++)
    a[0] = a[i > 0 ? i - 1 : 0] + b[i];
}

LOOP(reads_its_own_place_before_any_store) {
  for (int i = 0; i < n; i++)
    a[0] = a[i > 0 ? i + 1 : 0] / b[i];
}

/* The minimum is taken after the subtraction has wrapped. */
LOOP(wraps_before_the_minimum) {
  for (unsigned i = 0; (int)i < n; i++) {
    unsigned at = i + p, last = n - 1;
    a[i] = b[at < last ? at : last] / c[i];
  }
}

/* The choice was made in the iteration before. */
LOOP(lags_behind_a_choice) {
  int before = 0;
  for (int i = 0; i < n; i++) {
    int now = clamp(i + p, 0, n - 1);
    a[i] = b[i + now - before] / c[i];
    before = now;
  }
}

/* The choice was made in the last iteration of another loop. */
NEST(chosen_in_an_inner_loop) {
  for (int i = 0; i < n; i++) {
    int at = 0;
    for (int j = 0; j < m; j++) {
      at = j < i ? j : i;
      c[j * p + i] += 1;
    }
    a[i] = b[at];
  }
}

LOOP(clamped_data) {
  for (int i = 0; i < n; i++) /* { dg-loop applied !split-subscripts } */
    a[i] = b[clamp((int)(c[i] * 64), 0, n - 1)];
}
