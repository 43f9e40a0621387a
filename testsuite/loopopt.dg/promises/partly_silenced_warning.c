/* GCC has silenced another kind of warning at the last statement, and would warn of its copy for a
   negative size.  GCC 11 silences all kinds or none. */
/* { dg-require gcc>=12 } */
/* { dg-options "-O3 -march=x86-64-v3 -Wall -fwrapv +no-restructure-heuristics +count-versions" } */
/* { dg-stats project restructured 1 } */
extern signed char a[80][264], b[80][264], c[80][80];

void project(int m, int mode) {
  for (int k = 0; k < 21; k++)
    for (int j = k + 1; j < 21; j++) {
      if (mode != 1)
        b[j][k] = 0;
      for (int i = 0; i != m; i++)
        b[j][k] += c[i][k] * a[i][j];
      for (int i = 0; i < m; i++)
        a[i][j] -= c[i][k] * b[j][k];
    }
}
