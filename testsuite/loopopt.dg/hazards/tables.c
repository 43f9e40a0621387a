/* The run-time test reads a whole table of row pointers ahead of the nest.  It may do so only where
   the nest is sure to read them all, and to find the same pointers. */
/* { dg-do run } */
/* { dg-options "-O2 -march=x86-64-v3 +no-restructure-heuristics" } */
/* { dg-stats table_overwritten restructured 1 } */
#include <sys/mman.h>

#define KERNEL __attribute__((noipa)) void

enum { PAGE = 1 << 16,
       N = 32 };

KERNEL rows_under_a_condition(int **rows, const int *when, int *restrict sums, int n, int m) {
  for (int j = 0; j < m; j++)
    for (int i = 0; i < n; i++)
      if (when[i])
        sums[j] += rows[i][j];
}

KERNEL stores_under_a_condition(int **rows, const int *restrict when, int n, int m) {
  for (int j = 0; j < m; j++)
    for (int i = 0; i < n; i++)
      if (when[i])
        rows[i][j] = 1;
}

KERNEL bound_overwritten(int **rows, const int *n) {
  for (int i = 0; i < *n; i++)
    for (int j = 0; j < N; j++)
      rows[i][j] = 2;
}

KERNEL table_overwritten(void ***rows, void *value, int n, int m) {
  for (int j = 0; j < m; j++)
    for (int i = 0; i < n; i++)
      rows[i][j] = value;
}

static int cells[N][N + 1], sums[N], when[2 * N];
static void *pointers[N + 1][N];

__attribute__((optimize("O0"))) int main(void) {
  char *pages = mmap(0, 2 * PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mprotect(pages + PAGE, PAGE, PROT_NONE))
    return 1;
  int **rows = (int **)(pages + PAGE) - N;
  for (int i = 0; i < N; i++) {
    rows[i] = cells[i];
    when[i] = 1;
  }
  stores_under_a_condition(rows, when, 2 * N, N);
  rows_under_a_condition(rows, when, sums, 2 * N, N);
  cells[0][0] = 2 * N;
  bound_overwritten(rows, &cells[0][0]);
  if (sums[1] != N || cells[1][1] != 2 || cells[2][1] != 1)
    return 2;

  /* The last row is the table, whose first pointer is redirected after the first column. */
  void ***table = (void ***)pointers[N - 1];
  for (int i = 0; i < N; i++)
    table[i] = pointers[i];
  table_overwritten(table, pointers[N], N, N);
  return pointers[0][0] != pointers[N] || pointers[0][1] ? 3 : 0;
}
