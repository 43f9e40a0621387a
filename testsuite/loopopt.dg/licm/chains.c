/* A chain moves in one run, each link as far as its operands allow, and equal ones are shared. */
/* { dg-do compare } */
/* { dg-option-sets "" "-g -fcompare-debug" "+only=licm +limit=1" "+only=licm +limit=3" "+only=licm +limit=5" } */
#include <stdio.h>

int a[4][5];

void nest(int n, int x, int y, int z) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < 5; j++)
      a[i][j] = ((x * y + z) ^ i) + j;
}

void twice(int n, int x, int y, int z) {
  for (int i = 0; i < n; i++) {
    a[i][0] += x * y - z;
    if (i & 1)
      a[i][1] += y * x - z;
    a[i][2] += z - x * y;
  }
}

int main(void) {
  nest(4, 3, 5, 7);
  twice(4, 2, 9, 4);
  for (int i = 0; i < 20; i++)
    printf("%d ", a[i / 5][i % 5]);
}
/* { dg-if !+limit=* dg-stats nest hoisted 3 reused 0 } */
/* { dg-if !+limit=* dg-scan compiler {^moved .*depth 2: .* \^ } 1 } */
/* { dg-if !+limit=* dg-scan compiler {^moved .*depth 1: .* \+ } 1 } */
/* { dg-if !+limit=* dg-stats twice hoisted 3 reused 3 } */
/* { dg-if +limit=1 dg-stats * hoisted 1 } */
