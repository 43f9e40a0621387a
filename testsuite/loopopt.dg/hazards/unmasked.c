/* Conditional accesses where the target has no masks for them.  Nothing beyond the first page may
   be touched unless its condition holds, and there it never does. */
/* { dg-do compare } */
/* { dg-option-sets "-O2 -march=x86-64 -mno-avx +no-restructure-heuristics" "-O2 -march=x86-64-v2 -mno-avx +no-restructure-heuristics" "-O2 -march=x86-64-v3 +no-restructure-heuristics" } */
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

enum { LONGEST = 400 };

static unsigned state;

static int next(void) {
  state = state * 1664525U + 1013904223U;
  return state >> 12;
}

/* The end of a page that is followed by one which cannot be touched. */
static void *edge(void) {
  long page = sysconf(_SC_PAGESIZE);
  char *start = mmap(NULL, 2 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  mprotect(start + page, page, PROT_NONE);
  return start + page;
}

#define GUARDED(name, T, ...)                                                          \
  __attribute__((noipa)) static void name##_loop(int n, T *restrict a, T *restrict b,  \
                                                 T *restrict c, T *restrict d) {       \
    for (int i = 0; i < n; i++) {                                                      \
      __VA_ARGS__;                                                                     \
    }                                                                                  \
    (void)a, (void)b, (void)d;                                                         \
  }                                                                                    \
  __attribute__((constructor, optimize("O1"))) static void name(void) {                \
    T *first = edge(), *second = edge(), c[LONGEST], d[LONGEST] = {0};                 \
    unsigned long hash = 0;                                                            \
    state = 1;                                                                         \
    for (int trial = 0; trial < 1500; trial++) {                                       \
      int n = next() % LONGEST, valid = next() % (n + 1), share = next() % 12 * 10;    \
      T *a = first - valid, *b = second - valid;                                       \
      for (int i = 0; i < n; i++)                                                      \
        c[i] = i < valid && next() % 100 < share ? next() % 9 + 1 : 0;                 \
      for (int i = 0; i < valid; i++)                                                  \
        a[i] = next() % 10, b[i] = next() % 10;                                        \
      name##_loop(n, a, b, c, d);                                                      \
      for (int i = 0; i < n; i++)                                                      \
        hash = hash * 31 + (long)d[i] + (i < valid ? (long)a[i] * 3 + (long)b[i] : 0); \
    }                                                                                  \
    printf("%s %lx\n", #name, hash);                                                   \
  }

GUARDED(constant_bytes, char, if (c[i]) a[i] = '_')
GUARDED(computed_shorts, short, if (c[i]) a[i] = c[i] * 3)
GUARDED(updated_floats, float, if (c[i] > 0) a[i] += b[i] * c[i])
GUARDED(divided_doubles, double, if (c[i] > 0) a[i] = b[i] / c[i])
GUARDED(nested, int, if (c[i] && b[i] > 2) a[i] -= b[i])
GUARDED(two_stores, unsigned char, if (c[i]) a[i] += b[i], b[i] = a[i] ^ c[i])
GUARDED(only_a_load, int, d[i] = c[i] ? a[i] : -1)
GUARDED(read_again, short, if (c[i] > 4) a[i] = 7; d[i] = c[i] ? a[i] : 0)

/* { dg-json {[.functions[].loops[] | select(any(.applied[]?; . == "widen"))] | length >= 7} } */

int main(void) {
  return 0;
}
