/* A call behind a test that does not change is no obstacle: the original runs when it is reached. */
/* { dg-do compare } */
/* { dg-option-sets "" "+no-unswitch" "-O2 -march=x86-64 -mno-avx +no-restructure-heuristics" } */
#include <math.h>

#include "../trial.h"

int verbose;

LOOP(traced) {
  /* { dg-if +no-unswitch dg-loop .+1 reason call } */
  for (int i = 0; i < n; i++) { /* { dg-if !+no-* dg-loop applied unswitch vectorized yes } */
    if (b[i] > 0)
      a[i] += b[i] * c[i];
    if (p & 2)
      keep(a[i]);
  }
}

NEST(traced_by_a_global) {
  verbose = n == 7;
  keep(0);
  for (int j = 0; j < m; j++) /* { dg-if !+no-* dg-loop applied "interchange unswitch" } */
    for (int i = 0; i < n; i++) {
      a[i * p + j] += b[i * p + j];
      if (verbose && i % 3 == 0)
        keep(a[i * p + j]);
    }
}

LOOP(activation) {
  int kind = p & 7;
  for (int i = 0; i < n; i++) { /* { dg-if {!+no-* !gcc>=13} dg-loop applied unswitch vectorized yes } */
    float x = b[i];
    switch (kind) {
    case 0:
      break;
    case 1:
      x = 1 / (1 + expf(-x));
      break;
    case 2:
    case 5:
      x = x > 0 ? x : .1F * x;
      break;
    case 4:
      x = tanhf(x);
      break;
    default:
      keep(x);
    }
    a[i] = x;
  }
}

/* The loop raises its own flag. */
LOOP(illegal_flag_is_stored_to) {
  d[0] = 0;
  keep(0);
  for (int i = 0; i < n; i++) {
    a[i] = b[i] * c[i];
    if (d[0] != 0)
      keep(a[i]);
    BAIT(i);
  }
}

LOOP(illegal_test_changes) {
  for (int i = 0; i < n; i++) { /* { dg-loop applied "" reason call } */
    a[i] += b[i];
    if (a[i] > .9F)
      keep(a[i]);
  }
}

LOOP(illegal_every_arm_calls) {
  for (int i = 0; i < n; i++) { /* { dg-loop applied "" reason call } */
    a[i] += b[i];
    if (p & 1)
      keep(a[i]);
    else
      keep_all(&b[i], 1);
  }
}
