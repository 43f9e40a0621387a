/* The rows of a triangular solver run together, as far as they do not need each other.  GCC 11
   rotates most of these outer loops, so that an iteration ends one row and starts the next. */
/* { dg-do compare } */
/* { dg-option-sets "+count-versions" "+no-register-block" "-O2 -DT=double +no-restructure-heuristics" } */
/* { dg-if +no-register-block dg-json {all(.functions[].loops[].applied[]?; . != "register-block")} } */
#include "../trial.h"

NEST(forward_substitution) {
  for (int i = 0; i < n; i++) { /* { dg-if {!+no-* gcc>=12} dg-loop applied register-block } */
    c[i] = b[i];
    for (int j = 0; j < i; j++)
      c[i] -= a[i * p + j] * c[j];
    c[i] /= a[i * p + i] + 4;
  }
}

NEST(sum_in_a_variable) {
  for (int i = 0; i < n; i++) { /* { dg-if {!+no-* gcc>=12} dg-loop applied register-block } */
    T rest = b[i];
    for (int j = 0; j < i; j++)
      rest -= a[i * p + j] * c[j];
    c[i] = (rest + c[i]) / 4;
  }
}

NEST(factorization) {
  for (int i = 0; i < n; i++) { /* { dg-if {!+no-* gcc>=12} dg-loop applied register-block } */
    for (int j = 0; j < i; j++) {
      for (int k = 0; k < j; k++)
        a[i * p + j] -= a[i * p + k] * a[j * p + k];
      a[i * p + j] /= a[j * p + j];
    }
    for (int k = 0; k < i; k++)
      a[i * p + i] -= a[i * p + k] * a[i * p + k];
    a[i * p + i] += 16;
  }
}

/* The terms that the rows do not share may go through buffers, while the others need none. */
NEST(either_term) {
  T extra = (T)(m - 8);
  for (int i = 0; i < n; i++) {
    c[i] = b[i];
    for (int j = 0; j < i; j++)
      if (extra > 0)
        c[i] -= a[i * p + j] * c[j];
      else
        c[i] -= a[i * p + j] * c[j] + extra;
    c[i] /= 4;
  }
}

NEST(illegal_first_term_is_the_last_result) {
  for (int i = 0; i < n; i++) { /* { dg-loop applied !register-block } */
    for (int j = 0; j < i; j++)
      c[i] -= a[i * p + j] * c[i - 1 - j];
    c[i] /= 4;
  }
}

NEST(illegal_start_is_the_last_result) {
  for (int i = 1; i < n; i++) { /* { dg-loop applied !register-block } */
    c[i] = c[i - 1];
    for (int j = 0; j < i; j++)
      c[i] -= a[i * p + j] * c[j];
    c[i] /= 4;
  }
}
