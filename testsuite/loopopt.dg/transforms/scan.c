/* A sum of integers that is used as it grows is computed for all lanes by shuffles. */
/* { dg-do compare } */
/* { dg-option-sets "+count-versions" "+no-scan" "-O2 -march=x86-64 -mno-avx +no-restructure-heuristics" } */
/* { dg-if +no-scan dg-json {all(.functions[].loops[].applied[]?; . != "scan")} } */
#define T unsigned
#include "../trial.h"

LOOP(inclusive) {
  T run = p;
  for (int i = 0; i < n; i++) { /* { dg-if !+no-scan dg-loop applied scan vectorized yes } */
    run += b[i];
    a[i] = c[i] + run;
  }
  keep(run);
}

LOOP(exclusive_in_place) {
  T run = 0;
  for (int i = 0; i < n; i++) { /* { dg-if !+no-scan dg-loop applied scan } */
    T count = a[i];
    a[i] = run;
    run -= count;
  }
}

LOOP(through_memory) {
  for (int i = 1; i < n; i++) /* { dg-if !+no-scan dg-loop applied scan } */
    a[i] = a[i - 1] + b[i];
}

LOOP(ranks) {
  T rank = 0;
  for (int i = 0; i < n; i++) { /* { dg-if !+no-scan dg-loop applied scan } */
    a[i] = rank;
    rank += b[i] > 20;
  }
}

LOOP(illegal_term_depends_on_the_sum) {
  T run = 1;
  for (int i = 0; i < n; i++) { /* { dg-loop vectorized no } */
    run += b[i] ^ run;
    a[i] = run;
  }
}

LOOP(illegal_sum_is_reset) {
  T run = 0;
  for (int i = 0; i < n; i++) { /* { dg-loop vectorized no } */
    run = b[i] > 20 ? 0 : run + b[i];
    a[i] = run;
  }
}

LOOP(illegal_reals) {
  float run = 0;
  for (int i = 0; i < n; i++) { /* { dg-loop vectorized no } */
    run += (int)b[i] * 0.125F;
    memcpy(&a[i], &run, sizeof run);
  }
}

LOOP(too_short) {
  T run = 0;
  for (int i = 0; i < (n & 3); i++) /* { dg-if !+no-* dg-loop applied "" } */
    a[i] = run += b[i];
}
