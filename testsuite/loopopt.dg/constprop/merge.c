/* q is 17 on both paths, so s is 1 and the second branch is never taken; p is 4 or 7. */
/* { dg-do run } */
/* { dg-options "+position=ssa +trace=constprop" } */
/* { dg-option-sets "-O0" "-O2 -g -fcompare-debug" } */
int out_p, out_q, out_r, out_s;

__attribute__((noipa)) void f(int arg) {
  int p = 4;
  int q = p * p;
  int r = q - 6;
  if (arg) {
    p = 7;
    q = q + 1;
  } else {
    q = p + 13;
  }
  int s = q / r;
  if (r > 50)
    r = p;
  out_p = p;
  out_q = q;
  out_r = r;
  out_s = s;
}

int main(void) {
  for (int arg = 0; arg < 2; arg++) {
    f(arg);
    if (out_p != (arg ? 7 : 4) || out_q != 17 || out_r != 10 || out_s != 1)
      return 1;
  }
}
/* { dg-scan compiler {^q_\d+ \(merge\) is 17$} 1 } */
/* { dg-scan compiler {^r_\d+ \(merge\) is 10$} 1 } */
/* { dg-scan compiler {^p_\d+ \(merge\) is NonConstant$} 1 } */
/* { dg-scan compiler {^s_\d+ is 1$} 1 } */
/* { dg-stats f branches_folded 1 constants >0 dead_removed >=7 } */
