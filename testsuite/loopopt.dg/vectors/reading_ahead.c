/* Jamming makes neighbours that move by a run-time stride.  No row past the last is read for them. */
/* { dg-do run } */
/* { dg-option-sets "-march=x86-64 +no-dispatch" "+no-restructure-heuristics" } */
/* { dg-stats * restructured >=1 } */
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

static void *before_a_guard(size_t bytes) {
  size_t page = sysconf(_SC_PAGESIZE);
  char *start = mmap(NULL, 2 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (start == MAP_FAILED || mprotect(start + page, page, PROT_NONE))
    abort();
  return start + page - bytes;
}

__attribute__((noipa)) void adjacent_results(long p, long q, long r, double *c, const double *restrict a,
                                             const double *restrict b, const double *restrict d) {
  for (long i = 0; i < 9; i++)
    for (long j = 0; j < 3; j++)
      for (short k = 0; k < 3; k++)
        for (long l = 0; l < 3; l++)
          for (long z = 0; z < 3; z++)
            c[(i * p + j) * 3 + k] += a[(i * q + l) * r + z] * b[((l * 3 + z) * 3 + j) * 3 + k] - __builtin_fabs(d[z]);
}

__attribute__((noipa)) void several_sums(long n, long p, long q, long r, unsigned char *c, const short *a,
                                         const unsigned char (*b)[n][r][r]) {
  for (long i = 0; i < 8; i++)
    for (long j = 0; j < 8; j++)
      for (long k = 0; k < 8; k++)
        for (long l = 0; l < 9; l++)
          for (long z = 0; z < n; z++)
            c[(i * 8 + j) * 8 + k] += a[(z * p + l) * q + i] * b[l][z][j][k];
}

int main(void) {
  static const double ones[3] = {1, 1, 1};
  size_t size = sizeof(double[81]);
  double *c = before_a_guard(size);
  adjacent_results(3, 3, 3, c, before_a_guard(size), before_a_guard(size), ones);
  several_sums(3, 9, 8, 8, before_a_guard(512), before_a_guard(sizeof(short[3][9][8])),
               before_a_guard(sizeof(char[9][3][8][8])));
  return c[0] != -9 || c[80] != -9;
}
