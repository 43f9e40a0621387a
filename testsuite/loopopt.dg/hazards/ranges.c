/* A value that is taken from under a condition no longer has the range that it had there. */
/* { dg-do run } */
/* { dg-options "-O2 +no-licm-heuristics -fno-tree-loop-im -fno-tree-pre -fno-code-hoisting" } */
/* { dg-stats is_small hoisted >0 } */
unsigned a[64];

__attribute__((noipa)) int is_small(int n, unsigned x) {
  int i = 0;
  do
    if (x < 10)
      a[i] += x ^ 5;
  while (++i < n);
  return (x ^ 5) * 3 < 50;
}

int main(void) {
  return is_small(64, 100) || !is_small(64, 2) || a[3] != 7;
}
