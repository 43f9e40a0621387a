/* A loop that leaves on what it reads is searched ahead in vectors. */
/* { dg-do compare } */
/* { dg-option-sets "" "+no-search" "+no-restructure-heuristics" "-O2 -march=x86-64 -mno-avx +no-restructure-heuristics" } */
/* { dg-if +no-search dg-json {all(.functions[].loops[].applied[]?; . != "search")} } */
#include "../trial.h"

/* Nothing else is as large.  It stands in each lane in turn, as `p` and `n` vary. */
#define PLANT(array) ((array)[HIDDEN(p >= 0 && p < n ? (n > 200 ? n - 1 - n % 37 : p) : n + 1)] = 9)

LOOP(threshold) {
  int i = 0;
  PLANT(a);
  for (; i < n; i++) /* { dg-if !+no-search dg-loop applied search vectorized yes } */
    if (a[i] > 5)
      break;
  keep((T)i);
}

LOOP(backwards) {
  int i = n - 1;
  a[HIDDEN(p & 31)] = 9;
  while (i >= 0 && a[i] != 9) /* { dg-if !+no-search dg-loop applied search } */
    i--;
  keep((T)i);
}

LOOP(two_streams) {
  PLANT(b);
  for (int i = 0; i < n; i++) /* { dg-if +no-restructure-* dg-loop applied search } */
    if (a[i] == 9 || b[i + 1] == 9) {
      keep((T)i);
      return;
    }
  keep(-1);
}

/* Where the arrays overlap, a store makes or removes the stop. */
LOOP(stores_before_and_after) {
  PLANT(c);
  for (int i = 0; i < n; i++) { /* { dg-if !+no-search dg-loop applied search vectorized yes } */
    a[i] = b[i] * 3;
    if (c[i] > 1.5F)
      break;
    d[i] = b[i] + 1;
  }
}

LOOP(in_place_to_a_sentinel) {
  T *at = a;
  a[n > 0 ? n : 0] = 9;
  for (; *at != 9; at++) /* { dg-if +no-restructure-* dg-loop applied search } */
    *at = -*at;
  keep((T)(at - a));
}

LOOP(counts_on_the_way) {
  int positive = 0;
  PLANT(a);
  for (int i = 0; i < n && a[i] < 5; i++) /* { dg-if +no-restructure-* dg-loop applied search } */
    positive += b[i] > 0;
  keep((T)positive);
}

LOOP(two_counted_ways_out) {
  for (int i = 0; i < n; i++) { /* { dg-if !+no-search dg-json {.functions[] | select(.name == "two_counted_ways_out") | .loops[0] | .vectorized == "yes" and (.applied | index("search")) != null} } */
    a[i] = b[i] * c[i];
    if (i == p)
      return;
    d[i] = 0;
  }
  keep(1);
}

LOOP(stop_is_stored_earlier) {
  for (int i = 0; i < n; i++) { /* { dg-loop applied !search } */
    if (a[i] > 1)
      break;
    a[i + 2] = b[i] * 2;
  }
}

LOOP(stop_is_carried) {
  T sum = 0;
  for (int i = 0; i < n; i++) /* { dg-loop applied !search } */
    if ((sum += a[i]) > 2)
      break;
  keep(sum);
}

LOOP(arithmetic_might_raise) {
  int i = 0;
  while (i < n && a[i] / b[i] < 50) /* { dg-loop applied !search } */
    i++;
  keep((T)i);
}

LOOP(too_short_to_gain) {
  int i = 0;
  while (i < (n & 63) && a[i] < 0.5F) /* { dg-if !+no-restructure-* dg-loop applied !search } */
    i++;
  keep((T)i);
}
