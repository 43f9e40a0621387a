/* An address that is computed from data, but moves by one element with the vector loop, is that of a
   whole vector. */
/* { dg-do compare } */
/* { dg-option-sets "+no-restructure-heuristics" "-O2 -march=x86-64 +no-dispatch +no-restructure-heuristics" } */
#include "../trial.h"

#define ROWS(name, type, subscript)                                                  \
  __attribute__((noipa)) static void name##_rows(                                    \
      T *restrict a, const T *b, const T *c, const int *rows, int n, int m, int p) { \
    for (type j = 0; j < (type)m; j++) {                                             \
      T sum = 0;                                                                     \
      for (int k = 0; k < n; k++)                                                    \
        sum += c[k] * b[subscript];                                                  \
      a[j] = sum;                                                                    \
    }                                                                                \
    (void)p;                                                                         \
  }                                                                                  \
  NEST(name) {                                                                       \
    int rows[LONG_SIDE];                                                             \
    for (int k = 0; k < n; k++)                                                      \
      rows[k] = HIDDEN(k * 7 % n / 2);                                               \
    if (!overlapping && p >= m && m > 0)                                             \
      name##_rows(a, b, c, rows, n, m, m);                                           \
  }

ROWS(consecutive, int, rows[k] * p + j)
ROWS(in_longs, long, (long)rows[k] * p + j)
ROWS(every_other, int, rows[k] * p + 2 * j)
ROWS(backwards, int, (rows[k] + 1) * p - j)
ROWS(wraps, unsigned, (unsigned char)(rows[k] * p + j))

/* { dg-json {[.functions[].loops[] | select(any(.applied[]?; . == "widen"))] | length >= 5} } */
