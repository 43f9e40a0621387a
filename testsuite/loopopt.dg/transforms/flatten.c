/* A short inner loop is joined with its parent. */
/* { dg-do compare } */
/* { dg-option-sets "+count-versions"  "+no-flatten" "-O2 -march=x86-64 -mno-avx" } */
/* { dg-if +no-flatten dg-json {all(.functions[].loops[].applied[]?; . != "flatten")} } */
#include "../trial.h"

NEST(channels) {
  for (int x = 0; x < n; x++) /* { dg-if !+no-* dg-loop applied flatten } */
    for (int k = 0; k < m; k++)
      a[x * m + k] = b[x * m + k] / 2 + c[x * m + k];
}

NEST(rows_of_pixels) {
  for (int y = 0; y < n / 8; y++) /* { dg-if !+no-* dg-loop applied flatten } */
    for (int x = 0; x < n % 9; x++)
      for (int k = 0; k < m; k++)
        a[(y * (n % 9) + x) * m + k] += b[(y * (n % 9) + x) * m + k];
}

NEST(gaps_between_rows) {
  for (int x = 0; x < n; x++) /* { dg-loop applied !flatten } */
    for (int k = 0; k < m; k++)
      a[x * p + k] = b[x * m + k] / 2;
}

NEST(value_for_each_channel) {
  for (int x = 0; x < n; x++) /* { dg-loop applied !flatten } */
    for (int k = 0; k < m; k++)
      a[x * m + k] = b[x * m + k] * c[k];
}

NEST(counter_as_data) {
  for (int x = 0; x < n; x++) /* { dg-loop applied !flatten } */
    for (int k = 0; k < m; k++)
      a[x * m + k] = b[x * m + k] + (T)k;
}

NEST(some_channels) {
  for (int x = 0; x < n; x++) /* { dg-loop applied !flatten } */
    for (int k = 0; k < m; k++)
      if (k < p - 3)
        a[x * m + k] = b[x * m + k] / 2;
}

NEST(work_between_the_loops) {
  for (int x = 0; x < n; x++) { /* { dg-loop applied !flatten } */
    *d += 1;
    for (int k = 0; k < m; k++)
      a[x * m + k] = b[x * m + k] / 2;
  }
}

/* In the joined loop, the row before is only a few elements back. */
NEST(reads_the_row_before) {
  for (int x = 0; x < n; x++) /* { dg-loop applied !flatten } */
    for (int k = 0; k < m; k++)
      a[(x + 1) * m + k] = a[x * m + k] / 2 + b[x * m + k];
}
