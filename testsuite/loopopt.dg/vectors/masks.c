/* Where masked stores may be slow, a full mask takes a plain store, and the two arms of a branch do
   not get a masked loop each. */
/* { dg-do compare } */
/* { dg-additional-options "-save-temps" } */
/* { dg-option-sets "-mtune=generic" "-mtune=haswell" } */
/* { dg-if -mtune=generic dg-scan *.s {cmpl\s+\$255} } */
/* { dg-if -mtune=haswell dg-scan-not *.s {cmpl\s+\$255} } */
#include "../trial.h"

/* As `n` varies, the masks are all full, mixed and all empty. */
LOOP(guarded) {
  T limit = (T)(n % 3 - 1);
  for (int i = 0; i < n; i++) /* { dg-loop applied predicate vectorized yes } */
    if (b[i] > limit)
      a[i] += b[i] * c[i];
}

LOOP(two_arms) {
  /* { dg-if -mtune=haswell dg-loop .+2 applied distribute vectorized yes } */
  /* { dg-if -mtune=generic dg-loop .+1 applied "" } */
  for (int i = 0; i < n - 1; i++)
    if (b[i] >= 0)
      a[i] = c[i] + d[i] * b[i];
    else
      c[i + 1] = a[i] + d[i] * d[i];
}
