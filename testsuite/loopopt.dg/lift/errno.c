/* A nest may be restructured around calls that can set errno to only one value. */
/* { dg-do compare } */
/* { dg-option-sets "+count-versions" "-O2 -march=x86-64 -mno-avx +no-restructure-heuristics" } */
#include "../trial.h"
#include <errno.h>
#include <math.h>

DRIVER void keep_errno(void) {
  keep((T)errno);
  errno = 0;
}

#define COLUMN_SUM            \
  T sum = 0;                  \
  for (int i = 0; i < n; i++) \
  sum += b[i * p + j]

NEST(root_of_each_sum) {
  for (int j = 0; j < m; j++) { /* { dg-if !+no-* dg-loop applied interchange } */
    COLUMN_SUM;
    a[j] = sqrtf(sum + 3);
  }
  keep_errno();
}

NEST(exponential_of_each_sum) {
  for (int j = 0; j < m; j++) { /* { dg-if !+no-* dg-loop applied interchange } */
    COLUMN_SUM;
    a[j] = 1 / (1 + expf(sum * 30));
  }
  keep_errno();
}

NEST(value_overwritten) {
  for (int j = 0; j < m; j++) {
    COLUMN_SUM;
    T root = sqrtf(sum + 3);
    a[j] = j < 2 ? root : sum;
  }
  keep_errno();
}

NEST(in_the_inner_loop) {
  for (int j = 0; j < m; j++) {
    T sum = 0;
    for (int i = 0; i < n; i++)
      sum += c[i] / sqrtf(b[i] + b[j] + 1);
    a[j] = sum;
  }
  keep_errno();
}

NEST(illegal_two_errors) {
  for (int j = 0; j < m; j++) { /* { dg-loop applied "" } */
    COLUMN_SUM;
    a[j] = sqrtf(sum);
    c[j] = expf(sum * 60);
  }
  keep_errno();
}

NEST(illegal_either_error) {
  for (int j = 0; j < m; j++) { /* { dg-loop applied "" } */
    COLUMN_SUM;
    a[j] = logf(sum);
  }
  keep_errno();
}

NEST(illegal_errno_is_read) {
  static const int zero;
  const int *error = HIDDEN(n % 2 ? &errno : &zero);
  for (int j = 0; j < m; j++) {
    COLUMN_SUM;
    a[j] = sqrtf(sum + 3) + (T)*error;
  }
  keep_errno();
}

NEST(value_never_used) {
  for (int j = 0; j < m; j++) {
    COLUMN_SUM;
    T root = sqrtf(sum + 3);
    a[j] = 3 * j > 2 * m + j ? root : sum;
  }
  keep_errno();
}
