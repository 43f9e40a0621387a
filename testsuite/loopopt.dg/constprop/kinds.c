/* Switches, pointers, floating point, wrapping, subscripts, and a variable set on one path only. */
/* { dg-do compare } */
/* { dg-options "-O0 +position=ssa -g -fcompare-debug" } */
#include <stdio.h>

int table[4] = {3, 1, 4, 1};

int choice(void) {
  int k = 2;
  switch (k + 1) {
  case 1:
    return 10;
  case 3:
    return table[k];
  default:
    return 30;
  }
}

int pointer(void) {
  int *p = &table[2];
  if (p)
    return *p;
  return 0;
}

int floating(void) {
  double x = 1.5;
  if (x * 4 > 5)
    return (int)(x + x);
  return 0;
}

int wrapping(void) {
  unsigned u = 0;
  if ((signed char)(u - 1) < 0)
    return 1;
  return 0;
}

int one_path(int set) {
  int x;
  if (set)
    x = 4;
  if (set && x != 4) // NOLINT
    return 1;
  return 2;
}

double zeros(int negative) {
  double z = 0.0;
  if (negative)
    z = -0.0;
  return z;
}

int main(void) {
  printf("%d %d %d %d %d %g %g\n", choice(), pointer(), floating(), wrapping(), one_path(1), zeros(0), zeros(1));
}
/* { dg-stats choice branches_folded 1 } */
/* { dg-stats pointer branches_folded 1 } */
/* { dg-stats floating branches_folded 1 } */
/* { dg-stats wrapping branches_folded 1 } */
/* { dg-stats one_path branches_folded 1 } */
