/* What a loop reads through an index array is tested for overlap by the range of the indices. */
/* { dg-do compare } */
/* { dg-option-sets "" "+no-version" "-O2 -march=x86-64 -mno-avx +no-restructure-heuristics" } */
#include "../trial.h"

static int forwards[2100], around[2100];
static unsigned char small[2100];

/* The extremes stand first, last, or anywhere between. */
DRIVER void fill(int n, int p) {
  for (int i = 0; i < n; i++) {
    forwards[i] = i == (p < 0 ? 0 : p) ? 2 * n + 7 : n / 2;
    around[i] = i == n - 1 ? -n : i % 3;
    small[i] = (unsigned char)((i * 7 + p * p) % (n < 200 ? n : 200));
  }
}

#define HEAVY(x, y) (((x) / (c[i] + 2) + (y)) / (c[i] - 3) / ((x) + 4))

LOOP(two_indices) {
  const int *first = HIDDEN(&forwards[0]), *second = HIDDEN(&around[0]);
  const T *middle = HIDDEN(b + n);
  fill(n, p);
  for (int i = 0; i < n; i++) /* { dg-if !+no-version dg-loop applied version vectorized yes } */
    a[i] = HEAVY(d[first[i]], middle[second[i]]);
}

LOOP(bytes_and_a_neighbour) {
  fill(n, p);
  for (int i = 0; i < n; i++) /* { dg-if +no-restructure-* dg-loop applied version vectorized yes } */
    a[i] = HEAVY(b[small[i]], b[i + n]);
}

LOOP(index_under_a_condition) {
  const int *first = HIDDEN(&forwards[0]);
  fill(n, p);
  for (int i = 0; i < n; i++) /* { dg-loop vectorized !yes } */
    if (c[i] > 0)
      a[i] = HEAVY(b[first[i]], 1);
}

LOOP(too_light_to_pay) {
  const int *first = HIDDEN(&forwards[0]);
  fill(n, p);
  for (int i = 0; i < n; i++) /* { dg-if !+no-restructure-* dg-loop applied "" } */
    a[i] = b[first[i]];
}
