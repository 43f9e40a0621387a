/* { dg-options "-O2 -fno-tree-loop-im -fno-tree-pre" } */
void f(int *a, int x, int y) {
  for (int i = 0; i < 40; i++)
    if (__builtin_expect_with_probability(a[i], 0, 0.999))
      a[i] = x * y;
}
/* { dg-stats f hoisted 0 } */
/* { dg-scan compiler {runs less often} 1 } */
