/* A way out whose condition does not change in the nest is tested before it.  Any other stays. */
/* { dg-do compare } */
/* { dg-options "-O2 -march=x86-64-v3 +count-versions +no-search" } */
#include "../trial.h"

NEST(out_when_the_inner_loop_is_empty) {
  for (int j = 0; j < m; j++) { /* { dg-loop applied interchange vectorized yes } */
    c[j] = 1;
    if (n < 1)
      return;
    for (int i = 0; i < n; i++)
      a[i * p + j] += b[i * p + j];
  }
}

NEST(out_on_another_parameter) {
  for (int j = 0; j < m; j++) { /* { dg-loop applied "" } */
    for (int i = 0; i < n; i++)
      a[i * p + j] += b[i * p + j];
    if (p == 20)
      return;
    c[j] = 1;
  }
}

NEST(illegal_out_on_data) {
  for (int j = 0; j < m; j++) { /* { dg-loop applied "" reason early-exit } */
    for (int i = 0; i < n; i++)
      a[i * p + j] += b[i * p + j];
    if (a[j] > 0.8F)
      return;
    c[j] = 1;
  }
}
