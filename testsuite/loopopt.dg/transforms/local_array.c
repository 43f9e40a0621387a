/* An array of a length that turns out to be constant, declared in the nest. */
/* { dg-do compare } */
/* { dg-option-sets "+count-versions" "-O2 -march=x86-64 -mno-avx" } */
#include "../trial.h"

NEST(only_its_elements) {
  if (n < 8 && m < 8)
    return;
  for (int i = 0; i < n; i++) { /* { dg-loop reason null } */
    const int rows = 8;
    float sums[rows];
    for (int u = 0; u < rows; u++)
      sums[u] = 0;
    for (int j = 0; j < m; j++)
      for (int u = 0; u < rows; u++)
        sums[u] += b[u * p + j] * c[i * p + j];
    for (int u = 0; u < rows; u++)
      a[u * p + i] = sums[u];
  }
}

LOOP(chosen_by_data) {
  for (int i = 0; i < n; i++) {
    const int length = 16;
    float table[length];
    for (int u = 0; u < length; u++)
      table[u] = b[i] * (float)u;
    a[i] = table[c[i] > 0 ? i & 15 : 3];
    BAIT(i);
  }
}

/* Each of these outlives its iteration. */
LOOP(illegal_address_is_kept) {
  float *last = d;
  for (int i = 0; i < n; i++) { /* { dg-loop applied "" } */
    float *fresh = __builtin_alloca(64);
    fresh[0] = b[i];
    a[i] = *last;
    last = fresh;
    BAIT(i);
  }
}

LOOP(length_is_unknown) {
  for (int i = 0; i < n; i++) { /* { dg-loop applied "" reason call } */
    float table[n];
    table[0] = c[i];
    table[i] = b[i];
    a[i] = table[0];
  }
}
