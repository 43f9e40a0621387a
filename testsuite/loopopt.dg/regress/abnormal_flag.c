/* A flag is not computed again from a value that has to share its register across setjmp. */
/* { dg-require isl } */
/* { dg-additional-options "-Wall -Wextra" } */
/* { dg-options "-O2 -fno-tree-dominator-opts +no-restructure-heuristics" } */
/* { dg-additional-options "-Wno-clobbered" } */
/* { dg-stats flag_from_an_old_value restructured 1 } */
#include <setjmp.h>

float a[300], b[300], c[300];
jmp_buf recovery;
void may_jump(void);

int flag_from_an_old_value(int n, int level) {
  if (setjmp(recovery))
    return 0;
  _Bool on = level > 3;
  level *= 5;
  for (int i = 0; i < n; i++) {
    if (on)
      a[i] = b[i] + c[i];
    b[i + 1] = c[i] * 2;
  }
  may_jump();
  return level;
}
