/* Tiles in time are for grids that are larger than the cache.  A smaller one goes to the original
   if that is vector code, and otherwise to new loops without tiles. */
/* { dg-do compare } */
/* { dg-additional-options "+count-versions" } */
/* { dg-option-sets "" "-O2 -march=x86-64 -DSMALL_IS_NEW=1" } */
#include <stdio.h>
#include <stdlib.h>

#ifndef SMALL_IS_NEW
#define SMALL_IS_NEW 0
#endif

unsigned long loopopt_version_counts[2];

__attribute__((noipa)) void plane(int steps, int n, double a[n][n], double b[n][n]) {
  for (int t = 0; t < steps; t++) { /* { dg-loop applied time-tile } */
    for (int i = 1; i < n - 1; i++)
      for (int j = 1; j < n - 1; j++)
        b[i][j] = 0.2 * (a[i][j] + a[i][j - 1] + a[i][j + 1] + a[i + 1][j] + a[i - 1][j]);
    for (int i = 1; i < n - 1; i++)
      for (int j = 1; j < n - 1; j++)
        a[i][j] = 0.2 * (b[i][j] + b[i][j - 1] + b[i][j + 1] + b[i + 1][j] + b[i - 1][j]);
  }
}

__attribute__((noipa)) void volume(int steps, int n, double a[n][n][n], double b[n][n][n]) {
  for (int t = 0; t < steps; t++) { /* { dg-loop applied time-tile } */
    for (int i = 1; i < n - 1; i++)
      for (int j = 1; j < n - 1; j++)
        for (int k = 1; k < n - 1; k++)
          b[i][j][k] = (a[i - 1][j][k] + a[i + 1][j][k] + a[i][j - 1][k] + a[i][j + 1][k] + a[i][j][k - 1] + a[i][j][k + 1]) * 0.16;
    for (int i = 1; i < n - 1; i++)
      for (int j = 1; j < n - 1; j++)
        for (int k = 1; k < n - 1; k++)
          a[i][j][k] = b[i][j][k];
  }
}

float small[2][100][100];

void known_to_fit(int steps) {
  for (int t = 0; t < steps; t++) { /* { dg-loop applied !time-tile } */
    for (int i = 1; i < 99; i++)
      for (int j = 1; j < 99; j++)
        small[1][i][j] = small[0][i - 1][j] + small[0][i + 1][j];
    for (int i = 1; i < 99; i++)
      for (int j = 1; j < 99; j++)
        small[0][i][j] = small[1][i][j];
  }
}

void repeats_no_stencil(int repeats, int n, double *a, double *b) {
  for (int r = 0; r < repeats; r++) { /* { dg-loop applied !time-tile } */
    for (int i = 0; i < n; i++)
      b[i] = a[i] * 2;
    for (int i = 0; i < n; i++)
      a[i] = b[i] + 1;
  }
}

__attribute__((optimize("O1"))) static void run(int rank, int n, int is_new) {
  long cells = rank == 2 ? n * n : n * n * n;
  double *a = malloc(2 * cells * sizeof *a), sum = 0;
  for (long i = 0; i < 2 * cells; i++)
    a[i] = i * 7919 % 1013;
  loopopt_version_counts[0] = loopopt_version_counts[1] = 0;
  if (rank == 2)
    plane(19, n, (void *)a, (void *)(a + cells));
  else
    volume(19, n, (void *)a, (void *)(a + cells));
  if (loopopt_version_counts[!is_new])
    abort();
  for (long i = 0; i < 2 * cells; i++)
    sum += a[i] * (i % 17);
  printf("%a\n", sum);
  free(a);
}

int main(void) {
  run(2, 201, SMALL_IS_NEW);
  run(2, 1101, 1);
  run(3, 41, SMALL_IS_NEW);
  run(3, 107, 1);
  return 0;
}
