/* Without verify=strict, a rejected plan is counted and the loop is compiled as it stands. */
/* { dg-do compare } */
/* { dg-no-strict } */
/* { dg-additional-options "+inject-fault=schedule" } */
/* { dg-stats distributed plans_rejected 1 restructured 0 } */
#include "../trial.h"

NEST(distributed) {
  for (int j = 0; j < m; j++) { /* { dg-loop applied "" reason plan-rejected } */
    a[j] = 1;
    for (int i = 0; i < n; i++)
      a[j] += b[i * p + j];
  }
}
