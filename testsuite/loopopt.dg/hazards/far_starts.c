/* An array is read from two places that lie a whole loop apart, and either may be the lower. */
/* { dg-do compare } */
/* { dg-options "-O2 +no-restructure-heuristics +count-versions" } */
/* { dg-stats two_windows restructured 1 } */
#include "../trial.h"

LOOP(two_windows) {
  for (int i = 0; i < n; i++)
    a[i] = b[i] + b[i + m + 8];
}
