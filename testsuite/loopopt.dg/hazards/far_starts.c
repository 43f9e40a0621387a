/* An array is used from two places, of which only the sizes say which is the lower. */
/* { dg-do compare } */
/* { dg-options "-O2 +no-restructure-heuristics +count-versions" } */
/* { dg-stats next_row restructured 1 } */
#include "../trial.h"

NEST(next_row) {
  for (long i = 0; i < n - 1; i++)
    for (long j = 0; j < m - 1; j++)
      a[i * p + j + 1] = a[(i + 1) * p + j] + b[j];
}
