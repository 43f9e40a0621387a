/* A `main` for `dg-do compare`, for loops over three arrays of any types.  It runs each on every
   length that leaves another tail, with the arrays ending and then starting at a guard page, and
   prints a hash of `a`.  The elements of `c` are random, then all 0 and then all 1.

   Integers take any value.  Reals fit the type of `a`, and with EXACT are small whole numbers.
   Under count-versions, it is a failure if a kernel has a new version that never runs. */
#ifndef LANES_H
#define LANES_H
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

typedef int8_t i8;
typedef uint8_t u8;
typedef int16_t i16;
typedef uint16_t u16;
typedef int32_t i32;
typedef uint32_t u32;
typedef int64_t i64;
typedef uint64_t u64;
typedef float f32;
typedef double f64;
typedef _Bool truth;

/* Each iteration moves on by STEP elements, and uses the first WIDTH of those from there. */
struct array {
  enum { UNSIGNED,
         SIGNED,
         REAL,
         TRUTH } kind;
  int size, step, width;
};

struct kernel {
  const char *name;
  void (*run)(void);
  struct array arrays[3];
};

#define UNUSED __attribute__((unused))
#define DRIVER __attribute__((noipa, optimize("O1"))) static
#define ARRAY(T, step, width) \
  { _Generic((T)0, truth      \
             : TRUTH, f32     \
             : REAL, f64      \
             : REAL, default  \
             : (T)-1 < 1),    \
    sizeof(T), step, width }
#define SPACED(name, A, a_step, a_width, B, b_step, b_width, C)                                             \
  void name(A *restrict, const B *restrict, const C *restrict, int);                                        \
  __attribute__((used, section("kernels"), aligned(8))) static const struct kernel about_##name = {         \
      #name, (void (*)(void))name, {ARRAY(A, a_step, a_width), ARRAY(B, b_step, b_width), ARRAY(C, 1, 1)}}; \
  __attribute__((noipa)) void name(A *restrict a, UNUSED const B *restrict b, UNUSED const C *restrict c, int n)
/* A loop over i with this body. */
#define EACH(name, A, B, C, ...)      \
  SPACED(name, A, 1, 1, B, 1, 1, C) { \
    for (int i = 0; i < n; i++) {     \
      __VA_ARGS__;                    \
    }                                 \
  }

enum { ROOM = 1 << 16 };
extern const struct kernel __start_kernels[], __stop_kernels[];
unsigned long loopopt_version_counts[2];
static u64 seed;

DRIVER u64 random_bits(void) {
  seed = seed * 6364136223846793005U + 1442695040888963407U;
  return seed ^ seed >> 29;
}

DRIVER f64 random_real(const struct array *result) {
#ifdef EXACT
  (void)result;
  return (int)(random_bits() % 15) - 7;
#else
  f64 fraction = (f64)(random_bits() >> 11) * 0x1.fcp-54;
  if (result->kind >= REAL)
    return random_bits() % 8 ? fraction * 200 - 100 : 0;
  return (result->kind == SIGNED ? 2 * fraction - 1 : 2 * fraction) * (f64)((u64)1 << (8 * result->size - 1));
#endif
}

/* With VALUE, or at random if that is negative. */
DRIVER void fill(char *start, int count, const struct array *array, const struct array *result, int value) {
  for (int i = 0; i < count; i++) {
    u64 bits = random_bits(), top = (u64)1 << (8 * array->size - 1), edges[] = {0, 1, -1, top, top - 1};
    bits = value >= 0 ? (u64)value : array->kind == TRUTH ? bits >> 63
                                 : bits >> 61             ? bits
                                                          : edges[bits % 5];
    f64 wide = value >= 0 ? value : random_real(result);
    f32 narrow = wide;
    memcpy(start + i * array->size, array->kind != REAL ? (void *)&bits : array->size == 4 ? (void *)&narrow
                                                                                           : &wide,
           array->size);
  }
}

DRIVER u64 run_once(const struct kernel *kernel, char *const *rooms, int n, int round) {
  char *at[3];
  int counts[3];
  for (int k = 0; k < 3; k++) {
    const struct array *array = &kernel->arrays[k];
    counts[k] = n || !array->step ? array->step * (n - 1) + array->width : 0;
    at[k] = rooms[k] + (round % 2 ? 0 : ROOM - counts[k] * array->size);
    fill(at[k], counts[k], array, kernel->arrays, k == 2 ? round - 2 : -1);
  }
  ((void (*)(void *, void *, void *, int))kernel->run)(at[0], at[1], at[2], n);
  u64 hash = 0;
  for (int i = 0; i < counts[0] * kernel->arrays[0].size; i++)
    hash = hash * 1099511628211U + (u8)at[0][i];
  return hash;
}

__attribute__((optimize("O1"))) int main(void) {
  static const int long_ones[] = {47, 48, 49, 63, 64, 65, 127, 128, 255, 300};
  enum { SHORT_ONES = 35 };
  char *pages = mmap(NULL, 7 * (size_t)ROOM, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0), *rooms[3];
  for (int k = 0; k < 3; k++)
    if (pages == MAP_FAILED || mprotect(rooms[k] = pages + (2 * k + 1) * ROOM, ROOM, PROT_READ | PROT_WRITE))
      abort();
  for (const struct kernel *kernel = __start_kernels; kernel < __stop_kernels; kernel++) {
    u64 hash = seed = loopopt_version_counts[0] = loopopt_version_counts[1] = 0;
    for (int i = -SHORT_ONES; i < (int)(sizeof long_ones / sizeof *long_ones); i++)
      for (int round = 0; round < 4; round++)
        hash = hash * 3 + run_once(kernel, rooms, i < 0 ? i + SHORT_ONES : long_ones[i], round);
    printf("%s: %llx%s\n", kernel->name, (unsigned long long)hash, loopopt_version_counts[0] && !loopopt_version_counts[1] ? ", and the new version never ran" : "");
  }
  return 0;
}
#endif
