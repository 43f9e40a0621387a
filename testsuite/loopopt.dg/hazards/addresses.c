/* GCC takes an access at some distance from a pointer to miss the first bytes of every object, so
   no pointer in the new code may lie before its array. */
/* { dg-do run } */
/* { dg-option-sets "" "+no-restructure-heuristics" } */
/* { dg-stats first_element_is_read restructured >=1 } */
#include <stdlib.h>

enum { N = 256,
       FEW = 32 };

float grid[N][N], sums[N], few[FEW];

/* Unrolling this makes GCC look for dead stores and known loads again. */
#define SHORT_LOOP              \
  for (int i = 0; i < FEW; i++) \
    few[i] = few[i] * 3 + i;

__attribute__((noipa)) void first_element_is_read(void) {
  SHORT_LOOP
  grid[0][0] = 5;
  for (int i = N - 1; i >= 0; i--) {
    float sum = 0;
    for (int j = 0; j < N; j++)
      sum += grid[i][j];
    sums[i] = sum;
  }
  grid[0][0] = 0;
}

int main(void) {
  first_element_is_read();
  if (sums[0] != 5)
    abort();
  return 0;
}
