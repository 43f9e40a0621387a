/* A product that is made ahead of a nest must not overflow where the source never reaches it. */
/* { dg-do run } */
/* { dg-option-sets "" "-O2 -fno-tree-loop-im +no-licm" } */
/* { dg-stats rounds restructured 1 } */
#include <stdlib.h>

enum { N = 64 };

int grid[N][N], weights[2 * N], calls;

__attribute__((noipa)) int rows_in(int round) {
  calls++;
  return round == 1 ? N : 0;
}

__attribute__((noipa)) void rounds(void) {
  for (int round = 0; round < 10; round++) {
    int rows = rows_in(round);
    for (int j = 0; j < N; j++)
      for (int i = 0; i < rows; i++)
        grid[i][j] += weights[(round * 0x30000000 >> 28) + j];
  }
}

int main(void) {
  weights[N + 2] = 3;
  rounds();
  if (calls != 10 || grid[N - 1][N - 1] != 3)
    abort();
  return 0;
}
