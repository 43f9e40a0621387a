/* Work that can run in vectors leaves a loop that cannot, if that pays. */
/* { dg-do compare } */
/* { dg-option-sets "+count-versions" "+no-distribute" "-O2 -march=x86-64 -mno-avx +no-restructure-heuristics" } */
/* { dg-if +no-distribute dg-json {all(.functions[].loops[].applied[]?; . != "distribute")} } */
#include "../trial.h"

LOOP(costly_beside_recurrence) {
  for (int i = 1; i < n; i++) { /* { dg-if !+no-* dg-loop applied distribute vectorized partly } */
    a[i] = c[i] / (1 + d[i] * d[i]) + d[i] / (1 + c[i] * c[i]) + 1 / (2 + c[i]);
    b[i] = b[i - 1] + a[i];
  }
}

LOOP(load_would_wait_for_store) {
  for (int i = 1; i < n - 1; i++) { /* { dg-if !+no-* dg-loop applied distribute vectorized yes } */
    a[i] = b[i - 1] * c[i] + d[i];
    b[i] = b[i + 1] - c[i] * d[i];
  }
}

NEST(outer_loop) {
  for (int j = 0; j < m; j++) { /* { dg-if !+no-* dg-loop applied "distribute interchange" vectorized yes } */
    b[j] = c[j];
    for (int i = 0; i < n; i++)
      b[j] += a[i * p + j];
  }
}

LOOP(illegal_cycle) {
  for (int i = 1; i < n; i++) { /* { dg-loop vectorized !yes } */
    a[i] = c[i] / b[i - 1];
    b[i] = d[i] / a[i];
  }
}

LOOP(cheap_beside_sum) {
  for (int i = 1; i < n; i++) { /* { dg-if !+no-* dg-loop applied "!distribute !expand" } */
    a[i] += c[i] * d[i];
    b[i] = b[i - 1] + a[i] + d[i];
  }
}

LOOP(cheap_around_product) {
  for (int i = 1; i < n; i++) { /* { dg-if !+no-* dg-loop applied "!distribute !expand" } */
    a[i] += c[i] * d[i];
    b[i] = b[i - 1] * b[i - 1] - 1.5F;
    a[i] -= d[i];
  }
}
