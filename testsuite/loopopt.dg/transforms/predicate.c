/* Arithmetic under a condition runs in every lane, on harmless operands where it is false. */
/* { dg-do compare } */
/* { dg-option-sets "+count-versions" "+no-predicate" "-O2 -march=x86-64 -mno-avx +no-restructure-heuristics" } */
/* { dg-if +no-predicate dg-json {all(.functions[].loops[].applied[]?; . != "predicate")} } */
#include "../trial.h"

LOOP(guarded_update) {
  for (int i = 0; i < n; i++) /* { dg-if !+no-* dg-loop applied predicate vectorized yes } */
    if (b[i] > 0)
      a[i] += b[i] * c[i];
}

LOOP(either_side) {
  for (int i = 0; i < n; i++) /* { dg-if !+no-* dg-loop applied predicate vectorized yes } */
    if (b[i] >= 0)
      a[i] = b[i] * c[i];
    else
      a[i] = d[i] / b[i] + c[i];
}

LOOP(nested_conditions) {
  for (int i = 0; i < n; i++) /* { dg-if !+no-* dg-loop applied predicate vectorized yes } */
    if (a[i] < 0) {
      if (b[i] > a[i])
        c[i] += a[i] * d[i];
      b[i] = c[i] * 2;
    }
}

LOOP(illegal_condition_is_carried) {
  for (int i = 1; i < n; i++) /* { dg-loop vectorized no } */
    if (a[i - 1] > 0)
      a[i] += b[i] * c[i];
}

LOOP(scattered_stores) {
  for (int i = 0; i < n; i++) /* { dg-if !+no-* dg-loop applied "" } */
    if (b[i] > 0)
      a[2 * i] += b[i] * c[i];
}
