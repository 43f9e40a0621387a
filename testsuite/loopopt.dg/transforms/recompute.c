/* A value from the iteration before is computed again, if nothing overwrites its inputs. */
/* { dg-do compare } */
/* { dg-option-sets "+count-versions" "+no-recompute" "-O2 -march=x86-64 -mno-avx +no-restructure-heuristics" } */
/* { dg-if +no-recompute dg-json {all(.functions[].loops[].applied[]?; . != "recompute")} } */
#include "../trial.h"

LOOP(carried_product) {
  T before = 1;
  for (int i = 0; i < n; i++) { /* { dg-if {!+no-* gcc<13} dg-loop applied recompute } */
    T power = b[i] * c[i];
    a[i] = power - before;
    before = power;
  }
  keep(before);
}
/* { dg-if !+no-* dg-loop .-7 vectorized yes } */

LOOP(carried_twice) {
  T last = c[0], second = c[1];
  for (int i = 0; i < n; i++) { /* { dg-if !+no-* dg-loop applied recompute vectorized yes } */
    a[i] = b[i] + last + second;
    second = last;
    last = b[i];
  }
}

LOOP(carried_indices) {
  int second = n - 2, last = n - 1;
  for (int i = 0; i < n; i++) { /* { dg-if !+no-* dg-loop applied split-range vectorized yes } */
    a[i] = b[second] - 2 * b[last] + b[i];
    second = last;
    last = i;
  }
}

LOOP(illegal_input_overwritten) {
  T before = 1;
  for (int i = 0; i < n; i++) { /* { dg-loop applied !recompute } */
    T power = a[i] * c[i];
    a[i] = power - before;
    before = power;
  }
}

LOOP(beside_a_recurrence) {
  T before = 1;
  for (int i = 1; i < n; i++) { /* { dg-if !+no-* dg-loop applied "" } */
    a[i] = a[i - 1] * before + c[i];
    before = b[i];
  }
}
