/* No new loop touches memory that the source does not, calls what it does not call, or lets a store
   of one type overtake a store of another. */
/* { dg-do run } */
/* { dg-options "-O2 -march=x86-64-v3 +no-restructure-heuristics -fno-toplevel-reorder -fno-aggressive-loop-optimizations" } */
/* { dg-stats * restructured >=5 } */
#include <stdlib.h>
#include <sys/mman.h>

#define KERNEL __attribute__((noipa)) void

enum { PAGE = 1 << 16,
       N = PAGE / sizeof(int) };

int before[N] __attribute__((aligned(PAGE))), table[N] __attribute__((aligned(PAGE))), after[N] __attribute__((aligned(PAGE)));
static int out[2 * N], on[2 * N];

KERNEL past_the_end(int *to, const int *when) {
  for (int i = 0; i < 2 * N; i++)
    if (when[i])
      to[i] = table[i];
}

KERNEL before_the_start(int *to, const int *when) {
  for (int i = 0; i < N; i++)
    if (when[i])
      to[i] = table[i - 16];
}

KERNEL load_always_store_never(int *place, int *to, const int *when, int n) {
  for (int i = 0; i < n; i++) {
    to[i] = place[i];
    if (when[i])
      place[i] = 1;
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

__attribute__((const, noipa)) static int never_called(int x) {
  __builtin_trap();
  return x;
}

KERNEL call_under_a_condition(int *to, int *other, const int *when, int n) {
  for (int i = 0; i < n; i++) {
    other[i] = i;
    if (when[i])
      to[i] = never_called(i);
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

__attribute__((optimize("O0"))) int main(void) {
  if (mprotect(before, PAGE, PROT_NONE) || mprotect(after, PAGE, PROT_NONE) || mprotect(table, PAGE, PROT_READ))
    return 1;
  past_the_end(out, on);
  before_the_start(out, on);
  load_always_store_never(table, out, on, N);
  fixed_place_never_stored(table, out, on, N);
  first_value_is_not_loaded(out, table, N);
  call_under_a_condition(out, out + N, on, N);
  int *block = malloc(200 * sizeof *block);
  retyped((float *)block + 3, block, 100);
  for (int i = 0; i < 100; i++)
    if (block[i] != 7 * i)
      return 2;
  free(block);
  return 0;
}
