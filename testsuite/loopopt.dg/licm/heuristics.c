/* { dg-option-sets "+licm-min-cost=0" "+licm-min-cost=4" "+licm-max-loop-size=2" "+no-licm-heuristics +licm-min-cost=99" } */
void use(int *);

void product(int *a, int n, int x, int y) {
  while (n--)
    *a += x * y;
}

/* The product is too cheap alone, but the sum takes it along. */
void chain(int *a, int n, int x, int y, int z) {
  while (n--)
    *a += x * y + z;
}

void address(int *a, int n) {
  while (n--)
    use(a + 4);
}
/* { dg-if +licm-min-cost=0 dg-stats product hoisted 1 } */
/* { dg-if +licm-min-cost=4 dg-stats product hoisted 0 } */
/* { dg-if +licm-min-cost=4 dg-stats chain hoisted 2 } */
/* { dg-if +licm-max-loop-size=2 dg-stats * hoisted 0 } */
/* { dg-if +licm-max-loop-size=2 dg-scan compiler {the loop is too large} 3 } */
/* { dg-if !+no-licm-heuristics dg-scan compiler {address plus a constant} 1 } */
/* { dg-if +no-licm-heuristics dg-stats * hoisted 4 } */
