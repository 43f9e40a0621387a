/* Only an optimistic analysis sees that u stays 5. */
/* { dg-do run } */
/* { dg-options "+trace=constprop" } */
/* { dg-option-sets "-O0 +position=ssa" "-O1 -fno-tree-ccp -fno-tree-fre -fno-tree-dominator-opts -fno-tree-forwprop -fno-tree-copy-prop -fno-tree-pre -fno-tree-ch" } */
int out_i, out_u, out_v;

__attribute__((noipa)) void f(int n) {
  int i = 0;
  int u = 5;
  int v = 6;
  while (i < n) {
    i++;
    v = 9;
    u = u * 1;
    if (u != 5)
      u = i;
  }
  out_i = i;
  out_u = u;
  out_v = v;
}

int main(void) {
  f(0);
  if (out_i != 0 || out_u != 5 || out_v != 6)
    return 1;
  f(3);
  return out_i != 3 || out_u != 5 || out_v != 9;
}
/* { dg-scan compiler {^u_\d+ \(merge\) is 5$} >=1 } */
/* { dg-scan-not compiler {^u_\d+ .*NonConstant} } */
/* { dg-scan compiler {^i_\d+ \(merge\) is NonConstant$} } */
/* { dg-scan compiler {^v_\d+ \(merge\) is NonConstant$} } */
/* { dg-stats f branches_folded 1 dead_removed >0 } */
