/* A sum that is kept in c[i] must not be read from there in an iteration that has no c[i]. */
/* { dg-do run } */
/* { dg-option-sets "-O2" "-O3" "-O2 +no-restructure-heuristics" } */
/* { dg-if {isl +no-restructure-heuristics} dg-stats f restructured >0 } */
#include <sys/mman.h>

enum { N = 64,
       M = 32,
       PAGE = 4096 };
float a[N][N], d[N];

__attribute__((noipa)) void f(float *restrict c, int n, int m) {
  for (int i = 0; i < n; i++) {
    float t = -1;
    if (i < m) {
      float s = 0;
      for (int j = 0; j < N; j++)
        s += a[j][i];
      c[i] = s;
      t = s;
    }
    d[i] = t;
  }
}

int main(void) {
  char *pages = mmap(0, 2 * PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  mprotect(pages + PAGE, PAGE, PROT_NONE);
  a[3][1] = 5;
  f((float *)(pages + PAGE) - M, N, M);
  return d[1] != 5 || d[M] != -1;
}
