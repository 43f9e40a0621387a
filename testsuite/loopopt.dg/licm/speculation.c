/* An expression taken from under a condition wraps, and loses the range that it had there. */
/* { dg-do run } */
/* { dg-options "-O2 -fdump-tree-all -g -fcompare-debug" } */
/* { dg-option-sets "" "-O0 +position=ssa" "-ftrapv" "-O0 +position=ssa -ftrapv" "-fsanitize=undefined" "-Os" } */
int a[64];

__attribute__((noipa)) void f(int n, int x, int y) {
  for (int i = 0; i < n; i++)
    if (a[i] > 0)
      a[i] = x + y;
}

__attribute__((noipa)) int ranged(int n, unsigned x) {
  for (int i = 0; i < n; i++)
    if (a[i] > 0 && x < 10)
      a[i] = (int)(x ^ 1);
  return (x ^ 1) < 16;
}

int main(void) {
  f(64, __INT_MAX__, 1);
  a[5] = 1;
  f(64, 3, 4);
  return a[4] != 0 || a[5] != 7 || ranged(64, 100) || !ranged(64, 2) || a[5] != 3;
}
/* { dg-if {!-ftrapv !-fsanitize=* !-Os} dg-stats f hoisted 1 } */
/* { dg-if {!-ftrapv !-fsanitize=* !-Os} dg-scan *.c.*.loopopt-licm {= \(unsigned int\) y_} } */
/* { dg-if -ftrapv dg-stats f hoisted 0 } */
/* { dg-if -fsanitize=* dg-stats f hoisted 0 } */
/* { dg-if -Os dg-stats f hoisted 0 } */
