/* { dg-options "-O2 +trace=licm,verify +no-verify -ftime-report" } */
/* { dg-scan compiler {^loopopt: \w+ in 'f'$} 1 } */
/* { dg-scan compiler {^loopopt: licm in 'f'$} } */
/* { dg-scan compiler {^ loopopt +:} } */
int a[200];

void f(void) {
  for (int i = 0; i < 200; i++)
    a[i] *= 3;
}
