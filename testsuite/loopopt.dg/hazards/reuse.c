/* What was learnt or loaded for one access does not serve another for which it is untrue. */
/* { dg-do run } */
/* { dg-additional-options "+no-restructure-heuristics" } */
/* { dg-option-sets "" "-O2 -march=x86-64 -mno-avx" "+no-split-range +no-distribute +no-jam +no-interchange" } */
/* { dg-stats * restructured >=4 } */
#include <stdlib.h>

#define KERNEL __attribute__((noipa)) void
#define CHECK(condition) ((condition) ? (void)0 : abort())

enum { N = 200,
       SIDE = 64 };

typedef long __attribute__((may_alias)) any_long;

static unsigned table[2 * N], out[N], marks[N], bait[2][N + 1];

/* A backward dependence, so that a loop which GCC could vectorize as it is gets a plan. */
#define BAIT(i) (bait[0][i] += 3, bait[1][i] += bait[0][(i) + 1])

/* One side of the comparison may wrap, and the other is sure to. */
KERNEL subscript_is_also_compared(int shift) {
  for (int i = 0; i < N; i++) {
    long x = (unsigned char)(i + shift), y = (unsigned short)(i * 1000);
    BAIT(i);
    out[i] = table[x];
    if (x < y)
      marks[i] ^= 5;
  }
}

/* Only the second load reads what the iteration before has stored. */
KERNEL loaded_under_a_condition_first(unsigned (*x)[SIDE], unsigned *restrict u, unsigned *restrict v, long n, long k) {
  for (long i = 0; i < n; i++)
    for (long j = 1; j < n; j++) {
      unsigned t = 0;
      if (i + j > k + SIDE)
        t = x[k][j - 1];
      u[j] = u[j] * 5 + t;
      x[i][j] = (u[j] & 1) + 2;
      v[j] += x[k][j - 1] != 0;
      BAIT(j);
    }
}

KERNEL read_under_two_types(long *cells, long *restrict to, int n) {
  for (int i = 0; i < n; i++) {
    long before = cells[i];
    ((double *)cells)[to[i] + i] = 2;
    to[i] = before * 3 + ((any_long *)cells)[i];
    BAIT(i);
  }
}

KERNEL subscript_read_under_two_types(long *first, double *overwritten, long *to, int n) {
  for (int i = 0; i < n; i++) {
    marks[i] = table[*first + i];
    overwritten[i] = 0;
    out[i] = table[*(any_long *)first + i];
    BAIT(i);
    to[i] = i;
  }
}

__attribute__((optimize("O1", "no-strict-aliasing"))) int main(void) {
  for (unsigned i = 0; i < 2 * N; i++)
    table[i] = i;
  subscript_is_also_compared(100);
  for (unsigned i = 0; i < N; i++)
    CHECK(out[i] == (i + 100) % 256);

  static unsigned x[SIDE][SIDE], u[SIDE], v[SIDE];
  loaded_under_a_condition_first(x, u, v, SIDE, 9);
  for (int j = 2; j < SIDE; j++)
    CHECK(v[j] == SIDE - 9);

  static long to[N];
  long *cells = malloc(N * sizeof *cells);
  CHECK(cells);
  for (int i = 0; i < N; i++)
    cells[i] = i;
  read_under_two_types(cells, to, N);
  for (long i = 0; i < N; i++)
    CHECK(to[i] == i * 3 + 0x4000000000000000);

  cells[0] = 7;
  subscript_read_under_two_types(cells, (double *)cells, to, 1);
  CHECK(marks[0] == 7 && out[0] == 0);
  free(cells);
  return 0;
}
