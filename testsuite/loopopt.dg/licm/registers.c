/* Forty invariants do not fit the registers, so only some of them move. */
/* { dg-option-sets "" "+no-licm-heuristics" } */
#define FOUR(k) *a += x ^ (k), *a *= x ^ ((k) + 1), *a -= x ^ ((k) + 2), *a |= x ^ ((k) + 3)
#define TWENTY(k) FOUR(k), FOUR((k) + 4), FOUR((k) + 8), FOUR((k) + 12), FOUR((k) + 16)

void f(int *a, int n, int x) {
  while (n--)
    TWENTY(1), TWENTY(21);
}
/* { dg-if !+no-licm-heuristics dg-stats f hoisted >3 hoisted <30 } */
/* { dg-if !+no-licm-heuristics dg-scan compiler {too few registers} >10 } */
/* { dg-if +no-licm-heuristics dg-stats f hoisted 40 } */
