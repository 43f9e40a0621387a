/* What one iteration stores and the next loads stays in a variable. */
/* { dg-do compare } */
/* { dg-option-sets "+count-versions" "+no-forward" "-O2 -march=x86-64 -mno-avx +no-restructure-heuristics" } */
/* { dg-if +no-forward dg-json {all(.functions[].loops[].applied[]?; . != "forward")} } */
#include "../trial.h"

NEST(recurrence_beside_columns) {
  for (int j = 0; j < m; j++) /* { dg-if !+no-* dg-loop applied forward } */
    for (int i = 1; i < n; i++) {
      a[i] = 1 - a[i - 1];
      b[i * p + j] = a[i] + c[i * p + j] * d[i];
    }
}

NEST(downwards) {
  for (int j = 0; j < m; j++) /* { dg-if !+no-* dg-loop applied forward } */
    for (int i = n - 2; i >= 0; i--) {
      a[i] = a[i + 1] / 2 + d[i];
      b[i * p + j] = a[i] * c[i * p + j];
    }
}

NEST(illegal_store_is_conditional) {
  for (int j = 0; j < m; j++) /* { dg-loop applied !forward } */
    for (int i = 1; i < n; i++) {
      T next = 1 - a[i - 1];
      if (d[i] > 0)
        a[i] = next;
      b[i * p + j] = next + c[i * p + j];
    }
}

NEST(illegal_distance_of_two) {
  for (int j = 0; j < m; j++) /* { dg-loop applied !forward } */
    for (int i = 2; i < n; i++) {
      a[i] = 1 - a[i - 2];
      b[i * p + j] = a[i] + c[i * p + j];
    }
}

LOOP(gcc_does_it_itself) {
  for (int i = 1; i < n; i++) /* { dg-if !+no-* dg-loop applied "" } */
    a[i] = a[i - 1] / 2 + 1;
}
