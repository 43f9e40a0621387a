/* The data ends at an unmapped page.  Making the guarded look-ahead load
   unconditional, or preloading up to the loop bound when a sentinel ends the
   loop sooner, reads past the end and faults. */
#include <stddef.h>
#include <sys/mman.h>
#include <unistd.h>

#define N 100
static unsigned out[4 * N];

__attribute__((noipa)) void look_ahead(const unsigned *restrict p, int n, int valid) {
  for (int i = 0; i < n; i++)
    out[i] = p[i] + (i + 1 < valid ? p[i + 1] : 0);
}

__attribute__((noipa)) int until_sentinel(const unsigned *restrict p, int limit) {
  int i;
  for (i = 0; i < limit && p[i] != N; i++)
    out[i] = p[i] * 3;
  return i;
}

int main(void) {
  long page = sysconf(_SC_PAGESIZE);
  char *m = mmap(NULL, 2 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (m == MAP_FAILED || mprotect(m + page, page, PROT_NONE))
    return 99;
  unsigned *p = (unsigned *)(m + page) - N;
  for (int i = 0; i < N; i++)
    p[i] = i + 1;
  look_ahead(p, N, N);
  for (unsigned i = 0; i < N; i++)
    if (out[i] != (i < N - 1 ? 2 * i + 3 : N))
      return 1;
  return until_sentinel(p, 4 * N) != N - 1 || out[N - 2] != 3 * (N - 1);
}
