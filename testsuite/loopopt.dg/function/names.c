/* A function has a new function for each nest that is kept, and leaves no trace of any other. */
/* { dg-options "-O3 -march=x86-64-v3" } */
/* { dg-scan *.s {^twice\.loopopt\.\d+:} 2 } */
/* { dg-scan-not *.s {(in_order|unreached)\.loopopt} } */
#include "columns.h"

void between(void);

void twice(int n, int m, float *a) {
  SUM_COLUMNS;
  between();
  SUM_COLUMNS;
}

void in_order(int n, float *restrict a, const float *b) {
  for (int i = 0; i < n; i++)
    a[i] += b[i];
}

__attribute__((unused)) static void unreached(int n, int m, float *a) {
  SUM_COLUMNS;
}
