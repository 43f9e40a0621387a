/* A loop made of gotos with two back edges, inside a loop written with for. */
/* { dg-options "+only=verify +trace" } */
/* { dg-option-sets "-O0 +position=ssa" "-O2" } */
int ask(int);

void f(int n) {
  for (int i = 0; i < n; i++) {
  again:
    if (ask(1)) {
      ask(2);
      goto again;
    }
    if (ask(3)) {
      ask(4);
      goto again;
    }
  }
}
/* { dg-stats f irreducible 0 mismatches 0 } */
/* { dg-if -O0 dg-scan compiler {depth 2; .*; tails \d+ \d+; maximal tail} 1 } */
/* { dg-if -O0 dg-scan compiler {^loop at} 2 } */
/* { dg-if -O2 dg-scan-not compiler {tails \d+ \d+} } */
