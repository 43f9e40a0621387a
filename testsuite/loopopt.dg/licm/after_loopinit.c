/* With GCC's own motion switched off ours does the work, and the loops are still vectorized. */
/* { dg-options "-O3 -march=x86-64-v3 -fno-tree-loop-im -fno-tree-pre -fopt-info-vec-optimized +no-restructure" } */
int a[1024], b[1024];

void product(int n, int x, int y) {
  for (int i = 0; i < n; i++)
    a[i] = b[i] + x * y;
}

/* If x + 1 wrapped, GCC would lose the distance between the two subscripts. */
void subscript(int *p, int n, int x) {
  for (int i = 0; i < n; i++)
    if (b[i])
      p[(long)(x + 1) + i] = 1;
}
/* { dg-stats product hoisted 1 } */
/* { dg-stats subscript hoisted 0 } */
/* { dg-scan compiler {would have to wrap} } */
/* { dg-scan compiler {:6:\d+: optimized: loop vectorized} } */
/* { dg-scan compiler {:12:\d+: optimized: loop vectorized} } */
