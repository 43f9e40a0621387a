/* A function's vector version may give other results than the scalar one.  If GCC turns out to call
   it, the new nest, which would not, is dropped. */
/* { dg-do compare } */
/* { dg-options "-march=x86-64 +no-dispatch +no-restructure-heuristics" } */
/* { dg-if gcc>=12 dg-option-sets "-O2 -mavx2" -O3 } */
/* { dg-if gcc<12 dg-option-sets "-O2 -mavx2 -ftree-vectorize -fvect-cost-model=very-cheap" -O3 } */
/* { dg-scan *.s {call\s+_ZGVbN4v_rough} } */
/* { dg-if gcc>=15 dg-additional-options "-mprefer-vector-width=128" } */
/* { dg-if {-O2 !gcc>=15} dg-stats consecutive restructured 1 } */
/* { dg-stats half_vectors restructured 0 } */
#include <stdio.h>

typedef float four __attribute__((vector_size(16)));

/* The versions are defined under other names, so that GCC does not make its own. */
__attribute__((simd("notinbranch"), const, nothrow, leaf)) float rough(float);
float one_at_a_time(float x) __asm__("rough");
four four_at_a_time(four x) __asm__("_ZGVbN4v_rough");

__attribute__((noipa)) float one_at_a_time(float x) {
  return x / 3;
}

__attribute__((noipa)) four four_at_a_time(four x) {
  return x * 0.333F;
}

__attribute__((noipa)) void consecutive(int n, float *restrict a, const float *b) {
  for (int i = 0; i < n; i++)
    a[i] = rough(b[i]) / 7;
}

/* Only half vectors leave no iteration over, but with those even the cheapest cost model takes it. */
__attribute__((noipa)) void half_vectors(float *restrict a, const float *restrict b) {
  for (int i = 0; i < 44; i++)
    a[i] += rough(b[i]) / 7;
}

__attribute__((optimize("O1"))) int main(void) {
  enum { N = 50 };
  static float a[N], b[2 * N];
  for (int i = 0; i < 2 * N; i++)
    b[i] = i;
  consecutive(N, a, b);
  half_vectors(a, b + N);
  for (int i = 0; i < N; i++)
    printf("%a\n", a[i]);
  return 0;
}
