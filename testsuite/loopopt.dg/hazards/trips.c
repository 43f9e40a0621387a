/* A loop that ends on equality ends at the first count at which its index has wrapped to the limit. */
/* { dg-do run } */
/* { dg-option-sets "" "-O2 -march=x86-64 -mno-avx +no-restructure-heuristics" } */
/* { dg-stats * restructured >=1 } */
#include <stdlib.h>

enum { N = 1000,
       SHIFT = 56 };

static unsigned first[N + 1], second[N];

__attribute__((noipa)) void fixed_point_phase(unsigned long steps) {
  int i = 0;
  for (unsigned long phase = 0; phase != steps << SHIFT; phase += 1UL << SHIFT, i++) {
    first[i] += 3;
    second[i] += first[i + 1] + 1;
  }
}

__attribute__((noipa)) void whole_phase(unsigned long steps) {
  int i = 0;
  for (unsigned long phase = 0; phase != steps << 8; phase += 1UL << 8, i++) {
    first[i] += 3;
    second[i] += first[i + 1] + 1;
  }
}

__attribute__((optimize("O1"))) int main(void) {
  fixed_point_phase(256 + 100);
  for (int i = 0; i < N; i++)
    if (first[i] != (i < 100 ? 3 : 0))
      abort();
  whole_phase((1UL << SHIFT) + 200);
  for (int i = 0; i < N; i++)
    if (first[i] != (i < 100 ? 3U : 0) + (i < 200 ? 3 : 0))
      abort();
  return 0;
}
