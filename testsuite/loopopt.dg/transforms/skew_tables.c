/* Tables of dynamic programming run with a row in each lane.  The strings and each row of a table
   lie against guard pages, and the borders that a conditional load never reads cannot be read. */
/* { dg-do compare } */
/* { dg-option-sets "" "-O2 -march=x86-64" "-O2 -march=x86-64 -mno-avx +no-interchange +no-restructure-heuristics" } */
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>

#define KERNEL(name) __attribute__((noipa)) void name(int n, int m, const char *s, const char *t, int **d)

enum { PAGE = 4096,
       ROWS = 70 };

static inline int least(int x, int y) {
  return x < y ? x : y;
}

/* At -O2 GCC 11 carries the last cell in a variable, which it sets in all iterations but the last. */
KERNEL(edit_distance) {
  /* { dg-if {gcc<12 !-O2} dg-loop .+1 applied skew } */
  for (int i = 1; i <= n; i++) { /* { dg-if gcc>=12 dg-loop applied skew } */
    d[i][0] = i;
    for (int j = 1; j <= m; j++) /* { dg-if {!+no-* gcc>=12} dg-loop vectorized yes } */
      d[i][j] = least(least(d[i - 1][j], d[i][j - 1]) + 1, d[i - 1][j - 1] + (s[i - 1] != t[j - 1]));
  }
}

KERNEL(scores_of_signed_bytes) {
  for (int i = 1; i <= n; i++)   /* { dg-loop applied skew } */
    for (int j = 1; j <= m; j++) /* { dg-if !+no-* dg-loop vectorized yes } */
      d[i][j] = least(d[i - 1][j] + s[i - 1], d[i][j - 1] + t[j - 1]) + (t[j - 1] < 2);
}

KERNEL(common_subsequence) {
  for (int i = 1; i <= n; i++)   /* { dg-if !+no-* dg-loop applied skew } */
    for (int j = 1; j <= m; j++) /* { dg-if !+no-* dg-loop vectorized yes } */
      if (s[i - 1] == t[j - 1])
        d[i][j] = d[i - 1][j - 1] - 1;
      else
        d[i][j] = least(d[i - 1][j], d[i][j - 1]);
}

#define FLAT(i, j) cells[(long)(i)*stride + (j)]

__attribute__((noipa)) void borders_inside(int n, int m, const char *s, const char *t, int *cells, int stride) {
  for (int i = 0; i <= n; i++) /* { dg-if {gcc<=12 !+no-*} dg-loop applied skew } */
    for (int j = 0; j <= m; j++)
      if (i == 0)
        FLAT(i, j) = j;
      else if (j == 0)
        FLAT(i, j) = i;
      else if (s[i - 1] == t[j - 1])
        FLAT(i, j) = FLAT(i - 1, j - 1);
      else
        FLAT(i, j) = 1 + least(least(FLAT(i - 1, j), FLAT(i, j - 1)), FLAT(i - 1, j - 1));
}

/* The strings are such that the row above the table, and the columns beside it, are not read. */
__attribute__((noipa)) void unread_borders(int n, int m, const char *s, const char *t, int *cells, int stride) {
  for (int i = 0; i < n; i++)   /* { dg-if +no-interchange dg-loop applied skew } */
    for (int j = 0; j < m; j++) /* { dg-if +no-interchange dg-loop vectorized yes } */
      FLAT(i, j) = s[i] < t[j] ? (FLAT(i - 1, j - 1) + FLAT(i - 1, j + 1) + FLAT(i, j - 1) * 3) / 7 : s[i];
}

static char *page(char *pages, int number) {
  return pages + (2 * number + 1) * PAGE;
}

static void run(char *pages, int n, int m, int at_end) {
  char *s = page(pages, ROWS + 1) + at_end * (PAGE - n), *t = page(pages, ROWS + 2) + at_end * (PAGE - m);
  int *d[ROWS + 1], stride = 2 * PAGE / sizeof(int);
  unsigned seed = n * 100 + m, hash = 0;
  for (int k = 0; k < 5; k++) {
    int columns = m + (k < 4);
    for (int i = 0; i <= n; i++) {
      d[i] = (int *)(page(pages, i) + at_end * (PAGE - columns * sizeof(int)));
      for (int j = 0; j < columns; j++)
        d[i][j] = (seed = seed * 1664525 + 1013904223) >> 28;
    }
    for (int i = 0; i < n + m; i++)
      *(i < n ? &s[i] : &t[i - n]) = ((seed = seed * 1664525 + 1013904223) >> 30) - 1;
    if (k < 3)
      (k == 0 ? edit_distance : k == 1 ? scores_of_signed_bytes
                                       : common_subsequence)(n, m, s, t, d);
    else if (k == 3)
      borders_inside(n, m, s, t, d[0], stride);
    else {
      s[0] = 9, t[0] = t[m - 1] = -9;
      unread_borders(n, m, s, t, d[0], stride);
    }
    for (int i = 0; i <= n; i++)
      for (int j = 0; j < columns; j++)
        hash = hash * 31 + d[i][j];
  }
  printf("%d %d %x\n", n, m, hash);
}

__attribute__((optimize("O1"))) int main(void) {
  char *pages = mmap(0, (2 * ROWS + 9) * PAGE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  pages += 2 * PAGE;
  for (int i = 0; i < ROWS + 3; i++)
    mprotect(page(pages, i), PAGE, PROT_READ | PROT_WRITE);
  for (int n = 1; n <= ROWS; n += n < 18 ? 1 : 13)
    for (int m = 1; m < 220; m += m < 40 || m > 200 ? 1 : 23)
      for (int at_end = 0; at_end < 2; at_end++)
        run(pages, n, m, at_end);
  return 0;
}
