/* No new loop touches memory that the source does not, calls what it does not call, or lets a store
   of one type overtake a store of another. */
/* { dg-do run } */
/* { dg-options "-O2 -march=x86-64-v3 +no-restructure-heuristics -fno-toplevel-reorder -fno-aggressive-loop-optimizations" } */
/* { dg-option-sets "" +no-split-range } */
/* { dg-stats * restructured >=11 } */
#include <stdlib.h>
#include <sys/mman.h>

#define KERNEL __attribute__((noipa)) void

enum { PAGE = 1 << 16,
       N = PAGE / sizeof(int) };

int before[N] __attribute__((aligned(PAGE))), table[N] __attribute__((aligned(PAGE))), after[N] __attribute__((aligned(PAGE)));
static int out[2 * N], on[2 * N], bait[2][2 * N + 1];

/* A backward dependence, so that a loop which GCC could vectorize as it is gets a plan. */
#define BAIT(i) (bait[0][i] += 3, bait[1][i] += bait[0][(i) + 1])

KERNEL past_the_end(int *to, const int *when) {
  for (int i = 0; i < 2 * N; i++) {
    to[i] = when[i] ? table[i] : 1;
    BAIT(i);
  }
}

KERNEL before_the_start(int *to, const int *when) {
  for (int i = 0; i < N; i++) {
    to[i] = when[i] ? table[i - 16] : 1;
    BAIT(i);
  }
}

KERNEL load_always_store_never(int *place, int *to, const int *when, int n) {
  for (int i = 0; i < n; i++) {
    to[i] = place[i];
    if (when[i])
      place[i] = 1;
    BAIT(i);
  }
}

KERNEL fixed_place_never_stored(int *place, int *to, const int *when, int n) {
  for (int i = 0; i < n; i++) {
    to[i] = i;
    if (when[i])
      *place += 1;
  }
}

KERNEL first_value_is_not_loaded(int *to, const int *from, int n) {
  int last = 0;
  for (int i = 0; i < n; i++) {
    to[i] = last;
    last = from[i] * 3;
  }
}

KERNEL lagging_subscript(int *to, const int *from, int n) {
  for (int i = 0, last = n - 1; i < n; last = i++) {
    to[i] = from[last];
    BAIT(i);
  }
}

KERNEL fixed_place_never_loaded(int *to, const int *place, const int *when, int n) {
  for (int i = 0; i < n; i++) {
    if (when[i])
      to[i] = *place;
    BAIT(i);
  }
}

KERNEL first_element_never_loaded(int *to, const int *when, int n) {
  for (int i = 0; i < n; i++) {
    to[i] = (when[i] ? to[i - 1] : 5) * 3;
    BAIT(i);
  }
}

extern int absent[N] __attribute__((weak));

KERNEL weak_array(int *to, const int *when) {
  for (int i = 0; i < N; i++) {
    to[i] = when[i] ? absent[i] : 1;
    BAIT(i);
  }
}

__attribute__((const, noipa)) static int never_called(int x) {
  __builtin_trap();
  return x;
}

KERNEL call_under_a_condition(int *to, int *other, const int *when, int n) {
  for (int i = 0; i < n; i++) {
    other[i] = i;
    to[i] = when[i] ? never_called(i) : 1;
  }
}

/* Memory from malloc takes the type of each store. */
KERNEL retyped(float *reals, int *words, int n) {
  for (int i = 0; i < n; i++) {
    reals[i] = 1;
    words[i] = 7 * i;
    reals[i + 1] = 2;
  }
}

KERNEL retyped_through_indices(float *reals, int *words, const long *at, int n) {
  for (int i = 0; i < n; i++) {
    reals[at[i]] = 1;
    words[i] = 7 * i / 3;
    BAIT(i);
  }
}

__attribute__((optimize("O0"))) int main(void) {
  if (mprotect(before, PAGE, PROT_NONE) || mprotect(after, PAGE, PROT_NONE))
    return 1;
  first_element_never_loaded(table, on, N);
  if (mprotect(table, PAGE, PROT_READ))
    return 1;
  past_the_end(out, on);
  before_the_start(out, on);
  load_always_store_never(table, out, on, N);
  fixed_place_never_stored(table, out, on, N);
  first_value_is_not_loaded(out, table, N);
  lagging_subscript(out, table, N);
  fixed_place_never_loaded(out, after, on, N);
  weak_array(out, on);
  call_under_a_condition(out, out + N, on, N);
  /* A vector in which some lanes are stored, and others are read-only. */
  int *pages = mmap(NULL, 2 * (size_t)PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (pages == MAP_FAILED || mprotect(pages + N, PAGE, PROT_READ))
    return 1;
  on[0] = 1;
  load_always_store_never(pages + N - 1, out, on, N);
  int *block = malloc(200 * sizeof *block);
  retyped((float *)block + 3, block, 100);
  for (int i = 0; i < 100; i++)
    if (block[i] != 7 * i)
      return 2;
  long at[100];
  for (int i = 0; i < 100; i++)
    at[i] = i ? i - 1 : 150;
  retyped_through_indices((float *)block, block, at, 100);
  for (int i = 0; i < 99; i++)
    if (((float *)block)[i] != 1)
      return 3;
  free(block);
  return 0;
}
