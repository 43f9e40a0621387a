/* A masked load stays masked, and eight doubles are shuffled as they should be.  The scans find
   the ways round GCC's two faults, on any processor. */
/* { dg-if avx512vl dg-do run } */
/* { dg-options "-O2 -march=x86-64-v4 +no-split-range +no-restructure-heuristics -fdump-tree-optimized" } */
/* { dg-if !gcc>=14 dg-scan *.optimized {__asm__[^\n]*"=k"} } */
/* { dg-if !gcc>=16 dg-scan-not *.s {vperm\w*pd[^\n]*zmm} } */
/* { dg-stats * restructured >=2 } */
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum { N = 40,
       ROWS = 10 };

double sums[N], terms[ROWS * N], in[ROWS][3 * N], out[ROWS][3 * N];

__attribute__((noipa)) void first_three(int n, int m, double *restrict c, const double *restrict b,
                                        const double *restrict extra) {
  for (int k = 0; k < n; k++)
    for (int z = 0; z < m; z++)
      if (k > 2)
        c[k] += b[z * n + k] * 3;
      else
        c[k] += b[z * n + k] * 3 + extra[k];
}

__attribute__((noipa)) void repeat_third(int n, int m) {
  for (int i = 0; i < n; i++)
    for (int j = 1; j < m; j++) {
      out[j][3 * i] = out[j - 1][3 * i] + in[j][3 * i];
      out[j][3 * i + 1] = out[j - 1][3 * i + 1] + in[j][3 * i + 2];
      out[j][3 * i + 2] = out[j - 1][3 * i + 2] + in[j][3 * i + 2];
    }
}

int main(void) {
  size_t page = sysconf(_SC_PAGESIZE);
  char *start = mmap(NULL, 2 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (start == MAP_FAILED || mprotect(start + page, page, PROT_NONE))
    abort();
  double *extra = (double *)(start + page) - 3;
  extra[2] = 1;
  for (int n = 3; n < N; n++)
    first_three(n, ROWS, sums, terms, extra);
  if (sums[2] != (N - 3) * ROWS || sums[3] != 0)
    abort();

  for (int i = 0; i < 3 * N; i++)
    in[1][i] = i;
  repeat_third(N, ROWS);
  for (int i = 0; i < 3 * N; i++)
    if (out[1][i] != i + (i % 3 == 1))
      abort();
  return 0;
}
