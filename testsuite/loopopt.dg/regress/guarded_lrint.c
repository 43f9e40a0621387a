/* Without errno, lrintf is an instruction, which must not run for the lanes that are skipped. */
/* { dg-require isl } */
/* { dg-do run } */
/* { dg-options "-O3 -fno-math-errno +no-restructure-heuristics -lm" } */
#include <fenv.h>
#include <math.h>

enum { N = 999 };
static float sums[N], values[N], terms[N];

__attribute__((noipa)) static void add_rounded(int n, float *restrict a, const float *restrict b,
                                               const float *restrict c) {
  for (int i = 0; i < n; i++) /* { dg-loop applied "predicate widen" } */
    if (fabsf(b[i]) < 1000)
      a[i] = (float)lrintf(b[i]) + c[i];
}

int main(void) {
  for (int i = 0; i < N; i++)
    values[i] = i % 3 ? 7.25F : 1e30F;
  feclearexcept(FE_ALL_EXCEPT);
  add_rounded(N, sums, values, terms);
  return fetestexcept(FE_INVALID) || sums[N - 1] != 7 || sums[N - 3] != 0;
}
