/* No load is made where the source makes none: not of a variable that was moved into an array, not
   of the row before the first, and not on the word of a bound that a store has changed. */
/* { dg-do run } */
/* { dg-option-sets "" "-O2 -march=x86-64 -mno-avx" "+no-split-range +no-restructure-heuristics" "+no-expand" } */
/* { dg-if !+no-expand dg-stats * restructured >=3 } */
#include <stdlib.h>
#include <sys/mman.h>

#define KERNEL __attribute__((noipa)) void
#define CHECK(condition) ((condition) ? (void)0 : abort())

enum { PAGE = 1 << 16,
       ROWS = 48,
       N = 200,
       SUMS = 100 };

static unsigned in[ROWS][256], out[ROWS][256];

#define SUM_IF_WANTED              \
  unsigned last = 1;               \
  if (i < wanted) {                \
    unsigned sum = 0;              \
    for (int k = 0; k < ROWS; k++) \
      sum += in[k][i];             \
    sums[i] = last = sum;          \
  }

KERNEL sum_used_after_its_guard(unsigned *restrict sums, int n, int wanted) {
  for (int i = 0; i < n; i++) {
    SUM_IF_WANTED
    out[0][i] = last * 3;
  }
}

KERNEL sum_used_in_a_later_loop(unsigned *restrict sums, int n, int wanted) {
  for (int i = 0; i < n; i++) {
    SUM_IF_WANTED
    for (int k = 1; k < ROWS; k++)
      out[k][i] += last;
  }
}

KERNEL carried_from_the_row_before(unsigned **rows, unsigned (*restrict to)[256], int n, int m) {
  for (int j = 0; j < m; j++) {
    unsigned above = 0;
    for (int i = 0; i < n; i++) {
      unsigned here = rows[i][j];
      to[i][j] = here + above;
      above = here;
    }
  }
}

KERNEL element_before_the_first(const unsigned *from, unsigned *restrict to, int n) {
  for (int i = 0, last = n - 1; i < n; last = i++) {
    out[1][i] += 3;
    to[i] = in[0][i] ? from[last] + out[1][i + 1] : 1;
  }
}

KERNEL bound_cleared_between_two_loads(int *cleared, const int *bound, const int *first, unsigned *sums, int n) {
  int i = 0;
  do {
    sums[i] = in[*bound][0];
    cleared[i] = 0;
    for (int k = 0, rows = *bound; k < rows; k++)
      sums[i] += in[k + *first][i];
  } while (++i < n);
}

__attribute__((optimize("O1"))) int main(void) {
  char *pages = mmap(NULL, 3 * (size_t)PAGE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  CHECK(pages != MAP_FAILED && mprotect(pages + PAGE, PAGE, PROT_READ | PROT_WRITE) == 0);
  unsigned **rows = (unsigned **)(pages + PAGE), *sums = (unsigned *)(pages + 2 * (size_t)PAGE) - SUMS;
  for (int k = 0; k < ROWS; k++) {
    rows[k] = in[k];
    for (int i = 0; i < N; i++)
      in[k][i] = i + 1;
  }

  sum_used_after_its_guard(sums, N, SUMS);
  sum_used_in_a_later_loop(sums, N, SUMS);
  for (unsigned i = 0; i < N; i++) {
    unsigned last = i < SUMS ? ROWS * (i + 1) : 1;
    CHECK(out[0][i] == last * 3 && out[ROWS - 1][i] == last && (i >= SUMS || sums[i] == last));
  }

  carried_from_the_row_before(rows, out, ROWS, N);
  for (unsigned i = 0; i < N; i++)
    CHECK(out[0][i] == i + 1 && out[1][i] == 2 * (i + 1));

  element_before_the_first((const unsigned *)rows, sums, SUMS);

  static int bound[SUMS] = {40};
  bound_cleared_between_two_loads(bound, bound, NULL, sums, SUMS);
  CHECK(sums[0] == 1 && sums[SUMS - 1] == 1);
  return 0;
}
