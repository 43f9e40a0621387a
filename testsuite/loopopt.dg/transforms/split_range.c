/* The range of the index is cut where a dependence or a condition changes. */
/* { dg-do compare } */
/* { dg-option-sets "+count-versions -fno-split-loops"  "+no-split-range" "-O2 -march=x86-64 -mno-avx +no-restructure-heuristics" } */
/* { dg-if +no-split-range dg-json {all(.functions[].loops[].applied[]?; . != "split-range")} } */
#include "../trial.h"

LOOP(pivot) {
  for (int i = 0; i < n; i++) /* { dg-if !+no-* dg-loop applied split-range vectorized yes } */
    a[i] = b[i] - a[p];
}

LOOP(crossing) {
  for (int i = 0; i < n; i++) /* { dg-if !+no-* dg-loop applied split-range vectorized yes } */
    a[i] = a[n - 1 - i] / 2 + b[i];
}

LOOP(condition_on_index) {
  for (int i = 0; i < n; i++) /* { dg-if -fno-split-loops dg-loop applied split-range vectorized yes } */
    if (i < p)
      a[i] += b[i] * 3;
    else
      a[i] -= c[i] / 4;
}

NEST(shortest_paths) {
  for (int k = 0; k < n; k++) /* { dg-if !+no-* dg-loop applied split-range } */
    for (int i = 0; i < n; i++)
      for (int j = 0; j < n; j++) {
        T through = a[i * p + k] + a[k * p + j] + 1;
        a[i * p + j] = through < a[i * p + j] ? through : a[i * p + j];
      }
}

LOOP(recurrence_in_every_part) {
  for (int i = 1; i < n; i++) /* { dg-if !+no-* dg-loop applied "" vectorized no } */
    a[i] = a[i - 1] / 2 + a[p];
}

LOOP(condition_on_data) {
  for (int i = 0; i < n; i++) /* { dg-loop applied !split-range } */
    if ((T)i < c[i] * 99)
      a[i] = b[i];
}
