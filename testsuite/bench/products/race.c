/* Usage: race N LIBRARY...

   Times OpenBLAS's product of two N by N matrices of REAL, and then the function `product` of each
   library, and prints the least seconds of each.  They take turns, on the same arrays.  The
   elements are small integers, so every order of the sums gives the same bits; other results are a
   failure. */
#include <cblas.h>
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#ifndef REAL
#define REAL double
#endif

enum { MOST_CONTENDERS = 8, LEAST_ROUNDS = 5, TERMS_PER_SAMPLE = 2000000 };
#define SECONDS_EACH 0.15

typedef void multiplier(REAL *c, const REAL *a, const REAL *b, int n);

static void openblas(REAL *c, const REAL *a, const REAL *b, int n) {
  _Generic(*c, float
           : cblas_sgemm, double
           : cblas_dgemm)(CblasRowMajor, CblasNoTrans, CblasNoTrans, n, n, n, 1, a, n, b, n, 0, c,
                          n);
}

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

static void fail(const char *why) {
  fprintf(stderr, "%s\n", why);
  exit(1);
}

static REAL *matrix(int n) {
  static unsigned state = 1;
  REAL *elements = malloc(sizeof *elements * n * n);
  if (!elements)
    fail("out of memory");
  for (int i = 0; i < n * n; i++) {
    state = state * 1664525 + 1013904223;
    elements[i] = (REAL)(1 + (state >> 28));
  }
  return elements;
}

static multiplier *load(const char *path) {
  void *library = dlopen(path, RTLD_NOW);
  multiplier *function = library ? (multiplier *)dlsym(library, "product") : NULL;
  if (!function)
    fail(dlerror());
  return function;
}

int main(int argc, char **argv) {
  int n = argc > 1 ? atoi(argv[1]) : 0, count = argc - 1;
  if (n < 1 || count > MOST_CONTENDERS)
    fail("usage: race N LIBRARY...");
  multiplier *contenders[MOST_CONTENDERS] = {openblas};
  for (int i = 1; i < count; i++)
    contenders[i] = load(argv[i + 1]);
  REAL *a = matrix(n), *b = matrix(n), *c = matrix(n), *expected = matrix(n);
  openblas(expected, a, b, n);
  long calls = 1 + TERMS_PER_SAMPLE / ((long)n * n * (n + 100));
  double least[MOST_CONTENDERS], end = now() + SECONDS_EACH * count;
  for (int round = 0; round < LEAST_ROUNDS || now() < end; round++)
    for (int i = 0; i < count; i++) {
      memset(c, 0xff, sizeof *c * n * n);
      double start = now();
      for (long call = 0; call < calls; call++)
        contenders[i](c, a, b, n);
      double seconds = (now() - start) / (double)calls;
      least[i] = !round || seconds < least[i] ? seconds : least[i];
      if (memcmp((void *)c, (void *)expected, sizeof *c * n * n) != 0)
        fail("wrong result");
    }
  printf("%s", openblas_get_corename());
  for (int i = 0; i < count; i++)
    printf(" %g", least[i]);
  putchar('\n');
  free(a);
  free(b);
  free(c);
  free(expected);
  return 0;
}
