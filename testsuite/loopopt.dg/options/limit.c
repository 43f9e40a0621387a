/* { dg-options "-O2 -fno-tree-loop-im -fno-tree-pre +only=licm +trace" } */
/* { dg-option-sets +limit=0 +limit=1 +limit=9 } */
/* { dg-if +limit=0 dg-stats * hoisted 0 } */
/* { dg-if +limit=1 dg-stats * hoisted 1 } */
/* { dg-if +limit=9 dg-stats * hoisted 2 } */
/* { dg-if +limit=1 dg-scan compiler {^loopopt: transformation \d+: .*limit.c:\d+$} 1 } */
int a[200];

void f(int x, int y) {
  for (int i = 0; i < 200; i++)
    a[i] += x * y;
}

void g(int x, int y) {
  for (int i = 0; i < 200; i++)
    a[i] ^= x * y;
}
