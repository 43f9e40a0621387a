/* Rows of 8 leave no room for both loops to be as long as the plan needs. */
/* { dg-require isl } */
/* { dg-options "-O3 -march=x86-64-v3" } */
/* { dg-additional-options "-Wall -Wextra" } */
/* { dg-stats eliminate restructured 0 } */
unsigned a[40][8][8];

int eliminate(int n, int i, int l) {
  short k = 0;
  for (int j = i; j < n; j++)
    for (k = 0; k < i; k++)
      a[i][j][l] -= a[i][k][l] * a[k][j][l];
  return k;
}
