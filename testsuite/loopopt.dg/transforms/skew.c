/* Rows that each wait for their own last element run together, each a little behind the last. */
/* { dg-do compare } */
/* { dg-option-sets "+count-versions" "+no-skew" "+no-widen" "-DT=double +no-forward" "-O2 -march=x86-64 -mno-avx +no-interchange +no-restructure-heuristics" } */
/* { dg-if +no-skew dg-json {all(.functions[].loops[].applied[]?; . != "skew")} } */
#include "../trial.h"

#define AT(array, i, j) array[(i)*p + (j)]

static inline T least(T x, T y) {
  return x < y ? x : y;
}

NEST(nine_points) {
  for (int i = 1; i < n; i++)   /* { dg-if !+no-skew dg-loop applied "skew jam" } */
    for (int j = 1; j < m; j++) /* { dg-if !+no-* dg-loop vectorized yes } */
      AT(a, i, j) = (AT(a, i - 1, j - 1) + AT(a, i - 1, j) + AT(a, i - 1, j + 1) + AT(a, i, j - 1) + AT(a, i, j) + AT(a, i, j + 1) + AT(a, i + 1, j - 1) + AT(a, i + 1, j) + AT(a, i + 1, j + 1)) / 9;
}

NEST(time_warp) {
  for (int i = 1; i < n; i++)   /* { dg-if !+no-* dg-loop applied skew } */
    for (int j = 1; j < m; j++) /* { dg-if !+no-* dg-loop vectorized yes } */
      AT(a, i, j) = (b[i] - c[j]) * (b[i] - c[j]) + least(least(AT(a, i - 1, j - 1), AT(a, i - 1, j)), AT(a, i, j - 1));
}

NEST(backwards_with_weights) {
  for (int i = n - 1; i >= 0; i--)   /* { dg-if !+no-* dg-loop applied skew } */
    for (int j = m - 1; j >= 0; j--) /* { dg-if !+no-* dg-loop vectorized yes } */
      AT(a, i, j) = (AT(b, i, j) - AT(a, i, j + 1) - AT(a, i + 1, j)) / 3;
}

NEST(error_diffusion) {
  for (int i = 0; i < n; i++)     /* { dg-if !+no-* dg-loop applied skew } */
    for (int j = 1; j < m; j++) { /* { dg-if !+no-* dg-loop vectorized yes } */
      T old = AT(a, i, j), rounded = old < 0 ? -1 : 1, error = (old - rounded) / 16;
      AT(a, i, j) = rounded;
      AT(a, i, j + 1) += error * 7;
      AT(a, i + 1, j - 1) += error * 3;
      AT(a, i + 1, j) += error * 5;
      AT(a, i + 1, j + 1) += error;
    }
}

NEST(carried_along_the_row) {
  for (int i = 1; i < n; i++) { /* { dg-if !+no-* dg-loop applied skew } */
    T carried = b[i];
    for (int j = 0; j < m; j++) {
      carried = (carried + AT(a, i - 1, j + 1)) / 3;
      AT(a, i, j) = carried;
    }
  }
}

NEST(two_rows_up_stays_in_scalars) {
  for (int i = 2; i < n; i++)   /* { dg-if !+no-* dg-loop applied skew } */
    for (int j = 1; j < m; j++) /* { dg-if !+no-* dg-loop vectorized !yes } */
      AT(a, i, j) = (AT(a, i, j - 1) + AT(a, i - 2, j + 1)) / 3;
}

NEST(conditional_store_stays_in_scalars) {
  for (int i = 1; i < n; i++)
    for (int j = 1; j < m; j++) { /* { dg-if !+no-* dg-loop vectorized !yes } */
      T value = (AT(a, i, j - 1) + AT(a, i - 1, j + 1) + AT(a, i, j)) / 3;
      if (b[j] > 0)
        AT(a, i, j) = value;
    }
}

NEST(fixed_column_stays_in_scalars) {
  if (m > 45)
    for (int i = 1; i < n; i++)
      for (int j = 1; j < m; j++) /* { dg-if !+no-* dg-loop vectorized !yes } */
        AT(a, i, j) = (AT(a, i, j - 1) + AT(a, i - 1, j + 1) + AT(a, i, 40)) / 3;
}

NEST(arms_store_to_other_places) {
  for (int i = 1; i < n; i++)
    for (int j = 1; j < m; j++)
      if (b[j] > 0)
        AT(a, i, j) = (AT(a, i - 1, j + 1) + AT(a, i, j - 1)) / 3;
      else
        AT(c, i, j) = AT(a, i, j - 1) / 3;
}

NEST(stores_are_not_two_arms) {
  for (int i = 1; i < n; i++)
    for (int j = 1; j < m; j++) {
      if (b[j] > 0)
        AT(a, i, j) = AT(a, i - 1, j + 1) / 3;
      if (!(c[j] > 0))
        AT(a, i, j) = AT(a, i, j - 1) / 3;
    }
}

NEST(illegal_needs_the_end_of_the_row_before) {
  for (int i = 1; i < n; i++) /* { dg-loop applied !skew } */
    for (int j = 1; j < m; j++)
      AT(a, i, j) = (AT(a, i, j - 1) + AT(a, i - 1, m - j)) / 3;
}

NEST(illegal_one_sum_through_all_rows) {
  T sum = 0;
  for (int i = 1; i < n; i++) /* { dg-loop applied !skew } */
    for (int j = 1; j < m; j++)
      AT(a, i, j) = sum = (sum + AT(a, i - 1, j + 1)) / 3;
}

NEST(rows_are_vector_loops_already) {
  for (int i = 1; i < n; i++) /* { dg-loop applied !skew } */
    for (int j = 1; j < m; j++)
      AT(a, i, j) = (AT(a, i - 1, j - 1) + AT(a, i - 1, j + 1)) / 3;
}

NEST(rows_are_all_ends) {
  for (int i = 1; i < n; i++) /* { dg-if !+no-* dg-loop applied !skew } */
    for (int j = 1; j < (m < 5 ? m : 5); j++)
      AT(a, i, j) = AT(a, i, j - 1) - AT(a, i - 1, j + 3) / 2;
}
