/* A condition that does not change in the nest gets a loop for each outcome. */
/* { dg-do compare } */
/* { dg-option-sets "+count-versions -O2"  "+no-unswitch" "-O2 -march=x86-64 -mno-avx +no-restructure-heuristics" } */
/* { dg-if +no-unswitch dg-json {all(.functions[].loops[].applied[]?; . != "unswitch")} } */
#include "../trial.h"

LOOP(two_arms) {
  for (int i = 0; i < n; i++) /* { dg-if !+no-* dg-loop applied unswitch vectorized yes } */
    a[i] = p & 1 ? b[i] / c[i] : b[i] + d[i];
}

LOOP(chain_of_tests) {
  int kind = p & 3;
  for (int i = 0; i < n; i++) /* { dg-if !+no-* dg-loop applied unswitch vectorized yes } */
    a[i] = kind == 0 ? b[i] * 3 : kind < 2 ? b[i] / c[i]
                                           : c[i] - d[i];
}

LOOP(real_condition) {
  T beta = HIDDEN(p & 1);
  for (int i = 0; i < n; i++) /* { dg-if !+no-* dg-loop applied unswitch vectorized yes } */
    a[i] = beta == 0 ? b[i] : a[i] / beta + b[i];
}

NEST(loop_under_a_flag) {
  for (int i = 0; i < n; i++) { /* { dg-if !+no-* dg-loop applied "unswitch interchange" } */
    T sum = c[i];
    if (p & 1)
      for (int k = 0; k < m; k++)
        sum += b[k * p + i];
    a[i] = sum;
  }
}

struct layer {
  int width, last_width;
};

__attribute__((noipa)) static void weigh(T *a, T *b, T *c, int n, int p, const struct layer *layer, int m) {
  for (int j = 0; j < n; j++) { /* { dg-if !+no-* dg-loop applied "unswitch interchange" } */
    T sum = 0;
    for (int k = 0; k < (layer->width & 1 ? layer->last_width : m); k++)
      sum += c[k] * b[k * p + j];
    a[j] = sum;
  }
}

NEST(chosen_bound) {
  struct layer layer = {n, m - 1};
  weigh(a, b, c, n, p, &layer, m);
}

/* The bound must not be loaded unless the source loads it. */
__attribute__((noipa)) static void weigh_some(T *a, T *b, int n, int m, int p, const int *limit) {
  for (int j = 0; j < n; j++) {
    T sum = 0;
    for (int k = 0; k < (limit ? *limit : m); k++)
      sum += b[k * p + j];
    a[j] = sum;
  }
}

NEST(bound_behind_a_null_pointer) {
  int limit = m / 2;
  weigh_some(a, b, n, m, p, n & 1 ? &limit : NULL);
}

/* A load that is made under a condition does not stand for one that is always made. */
__attribute__((noipa)) static void load_twice(T *a, T *b, int n, int flag, const int *shift) {
  for (int i = 0; i < n; i++) {
    if (flag)
      a[i] = b[i + *shift] / 3;
    a[i] += b[i + *shift];
  }
}

LOOP(conditional_and_plain_load) {
  int shift = 3;
  load_twice(a, b, n, p & 1, &shift);
}

/* The condition is in memory that the loop overwrites. */
LOOP(flag_is_overwritten) {
  for (int i = 0; i < n; i++) {
    a[i] = b[i] * 2;
    if (*(unsigned char *)c & 1)
      d[i] = b[i] / 3;
  }
}

static int calls;

__attribute__((noipa)) static T slow(T x) {
  return x + (T)calls++;
}

/* Each arm but the default runs in the new loop. */
LOOP(call_in_the_default) {
  int kind = p & 3;
  for (int i = 0; i < n; i++) /* { dg-if !+no-* dg-loop applied unswitch vectorized yes } */
    a[i] = kind == 0 ? b[i] / 3 : kind < 3 ? b[i] / c[i]
                                           : slow(b[i]);
}

LOOP(call_under_a_flag_and_data) {
  int verbose = p & 1;
  for (int i = 0; i < n; i++) {
    a[i] = b[i] / c[i];
    if (verbose && b[i] > 0)
      slow(0);
  }
  keep((T)calls);
}

LOOP(call_under_data) {
  for (int i = 0; i < n; i++) /* { dg-loop applied "" } */
    a[i] = b[i] > 0 ? slow(b[i]) : b[i] / c[i];
}

LOOP(condition_on_data) {
  for (int i = 0; i < n; i++) /* { dg-loop applied !unswitch } */
    a[i] = c[i] > 0 ? b[i] / c[i] : b[i];
}
