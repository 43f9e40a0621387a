/* Only some elements of each few are needed.  Nothing is read beyond the first and the last. */
/* { dg-do run } */
/* { dg-option-sets "" "-march=x86-64" "-O2 -march=x86-64" } */
/* { dg-additional-options "+no-restructure-heuristics" } */
/* { dg-stats * restructured >=4 } */
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum { N = 33,
       CELLS = N * N };

float x[4 * CELLS];

__attribute__((noipa)) void forwards(int n, float *x, const float *y) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      int k = j * n + i;
      x[4 * k] = y[2 * k] + 1;
      x[4 * k + 1] = y[2 * k] + 5;
      x[4 * k + 2] = y[2 * k] + 2;
      x[4 * k + 3] = y[2 * k] + 3;
    }
}

__attribute__((noipa)) void backwards(int n, float *x, const float *y) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      int k = j * n + i;
      x[2 * k] = y[3 * (n * n - 1 - k)] + 1;
      x[2 * k + 1] = y[3 * (n * n - 1 - k)] + 2;
    }
}

__attribute__((noipa)) void sums(int n, float *x, const float *y) {
  for (int i = 0; i < n; i++) {
    float s = 0, t = 0, u = 0, v = 0;
    for (int j = 0; j < n; j++) {
      float term = y[2 * (j * n + i)] + 1;
      s += term * 3;
      t += term * 5;
      u += term * 6;
      v += term * 7;
    }
    x[4 * i] = s;
    x[4 * i + 1] = t;
    x[4 * i + 2] = u;
    x[4 * i + 3] = v;
  }
}

__attribute__((noipa)) void pairs_backwards(int n, float *x, const float *y) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      int k = j * n + i, back = n * n - 1 - k;
      x[k] = y[4 * back] + y[4 * back + 2] + 1;
    }
}

int main(void) {
  size_t page = sysconf(_SC_PAGESIZE), size = 4 * page;
  char *start = mmap(NULL, size + 2 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (start == MAP_FAILED || mprotect(start + page, size, PROT_READ))
    abort();
  const float *first = (const float *)(start + page), *end = first + size / sizeof *first;
  forwards(N, x, end - (2 * CELLS - 1));
  if (x[4 * CELLS - 1] != 3)
    abort();
  backwards(N, x, first);
  if (x[2 * CELLS - 1] != 2)
    abort();
  pairs_backwards(N / 2, x, end - (4 * (N / 2) * (N / 2) - 1));
  if (x[0] != 1)
    abort();
  sums(N, x, end - (2 * CELLS - 1));
  return x[4 * N - 1] != 7 * N;
}
