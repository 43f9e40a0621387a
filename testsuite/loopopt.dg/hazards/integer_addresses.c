/* An address that the user computes in integers may lead from one array into another. */
/* { dg-do run } */
/* { dg-option-sets "" "+no-restructure-heuristics" } */
#include <stdint.h>
#include <stdlib.h>

enum { N = 64 };

static int first[N], second[N][N];

__attribute__((noipa)) void copy_columns(int n, uintptr_t apart) {
  for (int j = 1; j < n; j++)
    for (int i = 0; i < n - 1; i++)
      second[i][j] = *(int *)((uintptr_t)first + apart + sizeof(int) * ((i + 1) * N + j - 1)) + 1;
}

int main(void) {
  copy_columns(N, (uintptr_t)second - (uintptr_t)first);
  if (second[0][40] != 40 || second[30][60] != N - 31)
    abort();
  return 0;
}
