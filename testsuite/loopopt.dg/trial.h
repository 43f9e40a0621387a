/* A `main` for `dg-do compare`.  It runs each LOOP and NEST on sizes at the edges of vectors, strips
   and tiles, with each two of its arrays overlapping at every offset, and with each value of `p`
   around its sizes, and prints a hash of all memory.

   Each array has room for 2n+8 elements in a LOOP, and for a square of side max(n,m)+1 in a NEST.
   `p` is usually n/2 in a LOOP and that side in a NEST.  Under count-versions, it is a failure if a
   kernel has a new version that never runs. */
#include <stdio.h>
#include <string.h>

#ifndef T
#define T float
#endif

#define UNUSED __attribute__((unused))
#define DRIVER __attribute__((noipa, optimize("O1"))) static
#define PARAMETERS UNUSED T *a, UNUSED T *b, UNUSED T *c, UNUSED T *d, UNUSED int n, UNUSED int m, UNUSED int p
#define KERNEL(name, is_nest)                                 \
  __attribute__((noipa)) void name(PARAMETERS);               \
  __attribute__((constructor)) static void add_##name(void) { \
    add_kernel(#name, name, is_nest);                         \
  }                                                           \
  void name(PARAMETERS)
/* VALUE, of which the compiler then knows nothing. */
#define HIDDEN(value) ({ __typeof__(value) hidden = (value); __asm__("" : "+r"(hidden)); hidden; })
/* A backward dependence, so that a loop which GCC could vectorize as it is gets a plan. */
#define BAIT(i) (bait[0][i] += 3, bait[1][i] += bait[0][(i) + 1])
#define LOOP(name) KERNEL(name, 0)
#define NEST(name) KERNEL(name, 1)

enum { ARRAYS = 4,
       LONG_SIDE = 515,
       POOL = (ARRAYS + 3) * (LONG_SIDE + 1) * (LONG_SIDE + 1) };

static struct kernel {
  const char *name;
  void (*run)(PARAMETERS);
  int is_nest;
} kernels[64];
static int kernel_count;
static T pool[POOL], fresh[POOL];
static unsigned long hash;
static unsigned bait[2][2 * 2051];
static int overlapping; /* in this run, which a kernel with `restrict` must skip */
unsigned long loopopt_version_counts[2];

DRIVER void add_kernel(const char *name, void (*run)(PARAMETERS), int is_nest) {
  struct kernel kernel = {name, run, is_nest};
  kernels[kernel_count++] = kernel;
}

/* Add values to the hash.  All NaNs are alike. */
DRIVER void keep_all(const T *values, int count) {
  unsigned long sum = hash;
  for (int i = 0; i < count; i++) {
    unsigned long bits = 0;
    memcpy(&bits, &values[i], sizeof *values);
    sum = (sum << 7 | sum >> 57) + (values[i] == values[i] ? bits * (2UL * i + 1) : 1);
  }
  hash = sum * 0x9e3779b97f4a7c15UL;
}

UNUSED DRIVER void keep(T value) {
  keep_all(&value, 1);
}

DRIVER int room(const struct kernel *kernel, int n, int m) {
  int side = (n > m ? n : m) + 1;
  return kernel->is_nest ? side * side : 2 * n + 8;
}

/* Array MOVED starts OFFSET elements after array FIXED. */
DRIVER void run_once(const struct kernel *kernel, int n, int m, int p, int moved, int fixed, int offset) {
  int span = room(kernel, n, m);
  T *at[ARRAYS];
  for (int i = 0; i < ARRAYS; i++)
    at[i] = pool + (i + 1) * span;
  at[moved] = at[fixed] + offset;
  overlapping = moved != fixed;
  memcpy(pool, fresh, sizeof *pool * (ARRAYS + 3) * span);
  kernel->run(at[0], at[1], at[2], at[3], n, m, p);
  keep_all(pool, (ARRAYS + 3) * span);
}

DRIVER void try_sizes(const struct kernel *kernel) {
  static const int lengths[] = {31, 32, 33, 34, 63, 65, 255, 256, 257, 258, 1023, 1024, 1025, 1026, 2051};
  static const int sides[] = {-1, 0, 1, 2, 3, 4, 5, 7, 8, 9, 16, 17, 18, 19, 33, 66};
  if (!kernel->is_nest) {
    for (int i = -20; i < (int)(sizeof lengths / sizeof *lengths); i++) {
      int n = i < 0 ? i + 19 : lengths[i];
      run_once(kernel, n, n, n / 2, 0, 0, 0);
    }
    return;
  }
  for (unsigned i = 0; i < sizeof sides / sizeof *sides; i++)
    for (unsigned j = 0; j < sizeof sides / sizeof *sides; j++)
      run_once(kernel, sides[i], sides[j], sides[i > j ? i : j] + 1, 0, 0, 0);
  run_once(kernel, 19, LONG_SIDE, LONG_SIDE + 1, 0, 0, 0);
  run_once(kernel, 259, 19, 260, 0, 0, 0);
  run_once(kernel, 97, 99, 100, 0, 0, 0);
}

DRIVER void try_overlaps(const struct kernel *kernel) {
  int n = kernel->is_nest ? 17 : 41, m = kernel->is_nest ? 18 : n, span = room(kernel, n, m);
  for (int p = -m - 1; p <= m + 2; p++)
    run_once(kernel, n, m, p, 0, 0, 0);
  for (int moved = 0; moved < ARRAYS; moved++)
    for (int fixed = 0; fixed < moved; fixed++)
      for (int offset = -span; offset <= span; offset++)
        run_once(kernel, n, m, kernel->is_nest ? m + 1 : n / 2, moved, fixed, offset);
}

__attribute__((optimize("O1"))) int main(void) {
  unsigned seed = 1;
  for (int i = 0; i < POOL; i++) {
    seed = seed * 1664525U + 1013904223U;
    fresh[i] = (T)0.5 ? (T)((int)seed / 4e9) : (T)((int)seed / 50000000);
  }
  for (int k = 0; k < kernel_count; k++) {
    hash = loopopt_version_counts[0] = loopopt_version_counts[1] = 0;
    try_sizes(&kernels[k]);
    printf("%s: sizes %lx", kernels[k].name, hash);
    try_overlaps(&kernels[k]);
    for (unsigned i = 0; i < sizeof *bait / sizeof **bait; i++)
      hash = hash * 3 + bait[1][i];
    printf(", overlaps %lx%s\n", hash, loopopt_version_counts[0] && !loopopt_version_counts[1] ? ", and the new version never ran" : "");
  }
  return 0;
}
