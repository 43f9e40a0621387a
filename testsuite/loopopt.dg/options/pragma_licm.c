/* Of two like loops, the marked one keeps its invariant, also after inlining and LTO. */
/* { dg-do link } */
/* { dg-options "-O2 -fno-tree-loop-im -fno-tree-pre +only=licm -shared -fPIC" } */
/* { dg-option-sets "" -flto +position=ssa -DUNMARKED } */
/* { dg-if !-DUNMARKED dg-stats * hoisted 1 } */
/* { dg-if -DUNMARKED dg-stats * hoisted 2 } */
int a[200];

static inline void both(int x, int y, int z) {
#ifndef UNMARKED
#pragma loopopt off
#endif
#pragma GCC ivdep
  for (int i = 0; i < 200; i++)
    a[i] += x * y;
  for (int i = 0; i < 200; i++)
    a[i] ^= x * z;
}

void caller(int x, int y, int z) {
  both(x, y, z);
}
