/* A scan in vectors finds the iteration that gives a least or greatest value, and only that runs. */
/* { dg-do compare } */
/* { dg-option-sets "+count-versions" "+no-extremum" "-O2 -march=x86-64 -mno-avx +no-restructure-heuristics" } */
/* { dg-if +no-extremum dg-json {all(.functions[].loops[].applied[]?; . != "extremum")} } */
#include "../trial.h"

LOOP(greatest) {
  T top = -1;
  for (int i = 0; i < n; i++) /* { dg-if !+no-extremum dg-loop applied extremum vectorized yes } */
    if (a[i] > top)
      top = a[i];
  keep(top);
}

LOOP(place_of_least_product) {
  T least = 1;
  int at = -1;
  for (int i = 0; i < n; i++) /* { dg-if !+no-extremum dg-loop applied extremum } */
    if (a[i] * b[i] <= least) {
      least = a[i] * b[i];
      at = i;
    }
  keep(least);
  keep(at);
}

LOOP(both_ends) {
  T low = a[0], high = a[0];
  for (int i = 1; i < n; i++) /* { dg-if !+no-extremum dg-loop applied extremum } */
    if (a[i] < low)
      low = a[i];
    else if (a[i] > high)
      high = a[i];
  keep(low);
  keep(high);
}

LOOP(guard_and_payload) {
  T least = 1, with = 0;
  for (int i = 0; i < n; i++) /* { dg-if !+no-extremum dg-loop applied extremum } */
    if (b[i] > 0 && a[i] < least) {
      least = a[i];
      with = c[i] / b[i];
    }
  keep(with);
}

LOOP(key_is_loaded_again) {
  int best = 0;
  for (int i = 1; i < n; i++) /* { dg-if !+no-extremum dg-loop applied extremum } */
    if (a[i] > a[best])
      best = i;
  keep(best);
}

LOOP(key_is_behind_a_pointer) {
  const T *best = a;
  for (const T *at = a + 1; at < a + n; at++) /* { dg-if !+no-extremum dg-loop applied extremum } */
    if (*at < *best)
      best = at;
  keep(best - a);
}

LOOP(key_is_next_to_the_candidate) {
  int best = 0;
  for (int i = 1; i < n; i++)
    if (a[i] > a[best + 1])
      best = i;
  keep(best);
}

LOOP(key_is_in_another_array) {
  int best = 0;
  for (int i = 1; i < n; i++)
    if (a[i] > b[best])
      best = i;
  keep(best);
}

LOOP(illegal_counts_the_records) {
  T top = -1;
  int records = 0;
  for (int i = 0; i < n; i++) /* { dg-if !+no-* dg-loop vectorized no } */
    if (a[i] > top) {
      top = a[i];
      records++;
    }
  keep(records);
}

LOOP(illegal_keeps_the_runner_up) {
  T top = -1, second = -1;
  for (int i = 0; i < n; i++) /* { dg-if !+no-* dg-loop vectorized no } */
    if (a[i] > top) {
      second = top;
      top = a[i];
    }
  keep(second);
}

LOOP(illegal_takes_another_value) {
  T top = -1;
  for (int i = 0; i < n; i++) /* { dg-if !+no-* dg-loop vectorized no } */
    if (a[i] > top)
      top = b[i];
  keep(top);
}

LOOP(illegal_place_follows_another_test) {
  T top = -1;
  int at = 0;
  for (int i = 0; i < n; i++) { /* { dg-if !+no-* dg-loop vectorized no } */
    if (a[i] < top)
      at = i;
    if (a[i] > top)
      top = a[i];
  }
  keep(at);
}

LOOP(too_short) {
  T top = -1;
  for (int i = 0; i < (n & 7); i++) /* { dg-if !+no-* dg-loop applied "" } */
    if (a[i] > top)
      top = a[i];
  keep(top);
}
