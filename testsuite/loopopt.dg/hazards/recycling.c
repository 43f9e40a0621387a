/* Allocated memory may take another type once its pointers have been read, so the types do not say
   that a table of rows stays as it is. */
/* { dg-do run } */
/* { dg-option-sets "" "-O2 -march=x86-64 -mno-avx" "+no-restructure-heuristics" } */
/* { dg-stats sums_of_rows restructured 1 } */
/* { dg-stats products_in_rows restructured 1 } */
#include <stdlib.h>

#define KERNEL __attribute__((noipa)) void
#define CHECK(condition) ((condition) ? (void)0 : abort())

enum { N = 64 };

static double ones[N][N];

KERNEL sums_of_rows(int n, double **rows, double *sums) {
  for (int i = 0; i < n; i++) {
    const double *row = rows[i];
    sums[i] = 0;
    for (int j = 0; j < n; j++)
      sums[i] += row[j];
  }
}

KERNEL products_in_rows(int n, double **rows) {
  for (int i = 0; i < n; i++) {
    double *row = rows[i];
    for (int j = 0; j < n; j++) {
      row[j] = 0;
      for (int k = 0; k < n; k++)
        row[j] += ones[i][k] * ones[k][j];
    }
  }
}

__attribute__((optimize("O1"))) int main(void) {
  double *cells = malloc(sizeof ones), *last_row = cells + (N - 1) * N;
  double **table = (double **)last_row;
  CHECK(cells);
  for (int i = 0; i < N * N; i++)
    ones[i / N][i % N] = 1;

  for (int i = 0; i < N; i++)
    table[i] = ones[i];
  sums_of_rows(N, table, last_row);
  CHECK(last_row[0] == N && last_row[N - 1] == N);

  for (int i = 0; i < N; i++)
    table[i] = cells + i * N;
  products_in_rows(N, table);
  for (int i = 0; i < N * N; i++)
    CHECK(cells[i] == N);
  free(cells);
  return 0;
}
