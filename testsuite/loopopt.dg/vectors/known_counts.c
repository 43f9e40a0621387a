/* Where the trip count is a constant, the stages that cannot run are left out, and the others have
   no test.  The arrays end at a guard page when n is that count. */
/* { dg-do compare } */
/* { dg-options "-O2 +no-restructure-heuristics" } */
/* { dg-option-sets -msse2 -mavx2 } */
/* { dg-json {[.functions[] | select(any(.loops[].applied[]; . == "widen"))] | length == 10} } */
#include "lanes.h"

#define COUNT(N)                                 \
  SPACED(count_##N, f32, 1, 1, f32, 1, 1, f32) { \
    if (n >= N)                                  \
      for (int i = 0; i < N; i++)                \
        a[i] = a[i] / 3 + b[i] / 7 * c[i];       \
  }

COUNT(8)
COUNT(11)
COUNT(15)
COUNT(16)
COUNT(17)
COUNT(23)
COUNT(31)
COUNT(32)
COUNT(63)
COUNT(64)
