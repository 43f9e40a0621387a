/* A->B, B->C, B->D, C->D, D->C, D->E, E->B, E->F: {B,C,D,E} is a loop, and {C,D} is none. */
/* { dg-options "-O0 +position=ssa +only=verify +trace +report +dot=." } */
int ask(int);

void f(void) { /* { dg-note {.f. has 1 cycle that can be entered in several places} } */
  ask('A');
b:
  if (ask('B'))
    goto d;
c:
  ask('C');
d:
  if (ask('D'))
    goto c;
  if (ask('E'))
    goto b;
  ask('F');
}
/* { dg-stats f irreducible 1 mismatches 0 } */
/* { dg-scan compiler {^loop at block} 1 } */
/* { dg-scan compiler {^loop at block 3: depth 1; blocks 3 .*; tails (\d+); maximal tail \1; exits \d+->\d+$} } */
/* { dg-scan *.dot {subgraph cluster_} 1 } */
/* { dg-scan *.dot {fillcolor=orange} >=2 } */
/* { dg-scan *.dot {\[color=red\]} 1 } */
/* { dg-scan *.dot {2 -> 3 \[style=dotted} 1 } */
