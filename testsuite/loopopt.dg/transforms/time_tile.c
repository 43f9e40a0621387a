/* The steps of a stencil run in tiles, which are tiny when costs are ignored. */
/* { dg-do compare } */
/* { dg-additional-options "+no-restructure-heuristics" } */
/* { dg-option-sets "+count-versions" "+no-time-tile" "-O2 -march=x86-64 -mno-avx -DT=double" } */
/* { dg-if +no-time-tile dg-json {all(.functions[].loops[].applied[]?; . != "time-tile")} } */
#include "../trial.h"

#define AT(array, i, j) array[(i)*p + (j)]

NEST(line) {
  for (int t = 0; t < n; t++) { /* { dg-if !+no-time-tile dg-loop applied time-tile } */
    for (int i = 2; i < m - 1; i++)
      b[i] = (a[i - 2] + a[i] + a[i + 1]) / 3;
    for (int i = 1; i < m; i++)
      a[i] = (b[i - 1] + b[i + 1]) / 2;
  }
}

NEST(plane) {
  int steps = HIDDEN((n + m) % 7);
  for (int t = 0; t < steps; t++) { /* { dg-if !+no-time-tile dg-loop applied time-tile } */
    for (int i = 1; i < n; i++)
      for (int j = 1; j < m; j++) /* { dg-loop vectorized yes } */
        AT(b, i, j) = (AT(a, i - 1, j) + AT(a, i + 1, j) + AT(a, i, j - 1) + AT(a, i, j + 1)) / 4;
    for (int i = 1; i < n; i++)
      for (int j = 1; j < m; j++) /* { dg-loop vectorized yes } */
        AT(a, i, j) = AT(b, i, j);
  }
}

NEST(three_fields_and_a_border) {
  int steps = HIDDEN((n + m) % 7);
  for (int t = 0; t < steps; t++) { /* { dg-if !+no-time-tile dg-loop applied time-tile } */
    for (int j = 0; j < m; j++)
      AT(a, 0, j) = t;
    for (int i = 1; i < n; i++)
      for (int j = 0; j < m; j++)
        AT(a, i, j) -= (AT(c, i, j) - AT(c, i - 1, j)) / 2;
    for (int i = 0; i < n; i++)
      for (int j = 1; j < m; j++) {
        T slope = AT(c, i, j) - AT(c, i, j - 1);
        AT(c, i, j) = AT(c, i, j) / 2;
        AT(b, i, j) -= slope / 2;
      }
    for (int i = 0; i < n - 1; i++)
      for (int j = 0; j < m - 1; j++)
        AT(c, i, j) -= (AT(b, i, j + 1) - AT(b, i, j) + AT(a, i + 1, j) - AT(a, i, j)) / 2;
  }
}

NEST(illegal_periodic_border) {
  for (int t = 0; t < n; t++) { /* { dg-loop applied !time-tile } */
    a[0] = a[m];
    for (int i = 1; i < m; i++)
      b[i] = (a[i - 1] + a[i + 1]) / 2;
    for (int i = 1; i <= m; i++)
      a[i] = b[i];
  }
}

NEST(illegal_transposed) {
  int steps = HIDDEN((n + m) % 7);
  for (int t = 0; t < steps; t++) { /* { dg-loop applied !time-tile } */
    for (int i = 0; i < n; i++)
      for (int j = 0; j < n; j++)
        AT(b, i, j) = AT(a, j, i) / 2;
    for (int i = 0; i < n; i++)
      for (int j = 0; j < n; j++)
        AT(a, i, j) += AT(b, i + 1, j);
  }
}

NEST(illegal_sweep_reads_its_upper_right) {
  int steps = HIDDEN((n + m) % 7);
  for (int t = 0; t < steps; t++) { /* { dg-loop applied !time-tile } */
    for (int i = 1; i < n; i++)
      for (int j = 0; j < m; j++)
        AT(b, i, j) = (AT(b, i - 1, j + 1) + AT(a, i + 1, j)) / 2;
    for (int i = 1; i < n; i++)
      for (int j = 0; j < m; j++)
        AT(a, i, j) = AT(b, i, j);
  }
}

NEST(illegal_sum_between_sweeps) {
  for (int t = 0; t < n; t++) { /* { dg-loop applied !time-tile } */
    T sum = 0;
    for (int i = 1; i < m; i++)
      sum += b[i] = (a[i - 1] + a[i + 1]) / 2;
    for (int i = 1; i < m; i++)
      a[i] = b[i] - sum / 1024;
  }
}

NEST(illegal_border_inside_a_sweep) {
  int steps = HIDDEN((n + m) % 7);
  for (int t = 0; t < steps; t++) { /* { dg-loop applied !time-tile } */
    for (int i = 1; i < n; i++)
      for (int j = 0; j < m; j++)
        AT(b, i, j) = AT(a, i - 1, j) / 2;
    for (int i = 1; i < n; i++) {
      for (int j = 0; j < m; j++)
        AT(a, i, j) = AT(b, i, j) + AT(a, i - 1, j);
      AT(a, i, 0) = AT(a, i, 1);
    }
  }
}

NEST(illegal_value_carried_into_a_sweep) {
  for (int t = 0; t < n; t++) { /* { dg-loop applied !time-tile } */
    T carried = a[0] = t;
    for (int i = 1; i < m; i++)
      b[i] = carried = (carried + a[i + 1]) / 2;
    for (int i = 1; i < m; i++)
      a[i] = b[i];
  }
}

NEST(illegal_sweeps_share_their_rows) {
  int steps = HIDDEN((n + m) % 7);
  for (int t = 0; t < steps; t++) /* { dg-loop applied !time-tile } */
    for (int i = 1; i < n; i++) {
      for (int j = 0; j < m; j++)
        AT(b, i, j) = AT(a, i - 1, j) / 2;
      for (int j = 0; j < m; j++)
        AT(a, i, j) += AT(b, i, j);
    }
}
