/* A wrong answer is noticed, and the function is then left alone. */
/* { dg-no-strict } */
/* { dg-options "-O2 -Werror" } */
/* { dg-option-sets "+inject-fault=dominators" "+inject-fault=loops" } */
/* { dg-option-sets "+inject-fault=dominators +position=ssa" "+inject-fault=loops +position=ssa" } */
void f(int *a, int n, int x, int y) { /* { dg-note {.f. differs from what GCC found: .*block \d+.*left alone} } */
  for (int i = 0; i < n; i++)
    if (a[i] > 0)
      a[i] = x + y;
}
/* { dg-stats f mismatches 1 hoisted 0 } */
/* { dg-if +inject-fault=dominators dg-scan compiler {immediate dominator of block} 1 } */
/* { dg-if +inject-fault=loops dg-scan compiler {is in no loop, but GCC has it in the loop at block} 1 } */
