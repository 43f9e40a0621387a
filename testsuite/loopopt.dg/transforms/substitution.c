/* In a triangle, several finished results are passed on to the later ones at once. */
/* { dg-do compare } */
/* { dg-option-sets "+count-versions" "-DT=int -fwrapv" "+no-jam" "-O2 -march=x86-64 -mno-avx +no-restructure-heuristics" } */
#include "../trial.h"

#define AT(array, i, j) array[(i)*p + (j)]

NEST(interval_table) {
  for (int i = n - 2; i >= 0; i--) /* { dg-if {!+no-* -fwrapv} dg-loop applied "interchange jam widen" } */
    for (int j = i + 1; j < n; j++) {
      T least = 1000;
      for (int k = i; k < j; k++) {
        T cost = AT(a, i, k) + AT(a, k + 1, j);
        least = cost < least ? cost : least;
      }
      AT(a, i, j) = least + AT(b, i, j);
    }
}

/* GCC 11 rotates the outer loop, so that the division comes before the sum. */
NEST(solve_from_the_left) {
  for (int j = 0; j < n; j++) { /* { dg-if {!+no-* !-fwrapv gcc>=12} dg-loop applied "interchange jam widen" } */
    for (int k = 0; k < j; k++)
      a[j] -= a[k] * AT(b, k, j);
    a[j] /= 8;
  }
}

NEST(illegal_term_needs_the_next_of_the_last_result) {
  for (int j = 1; j < n; j++) { /* { dg-if !+no-* dg-loop applied !interchange } */
    for (int k = 0; k < j; k++)
      AT(b, k, j) = AT(b, k + 1, j - 1) / 2 + a[k];
    a[j] = a[j] / 2 + AT(b, 0, j);
  }
}
