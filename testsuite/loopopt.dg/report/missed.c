/* { dg-options "-O3 +report=missed -fopt-info-vec-optimized-missed=info" } */
/* { dg-require x86 } */
/* { dg-scan compiler {note: loopopt: } 1 } */
/* { dg-scan info {optimized: loopopt: the statement can be vectorized; GCC vectorized the loop$} 1 } */
/* { dg-scan info {missed: loopopt: the statement cannot .*\[recurrence\]; GCC did not} 1 } */
int a[200];

void good(void) {
  for (int i = 0; i < 200; i++)
    a[i] += 3;
}

void bad(void) {
  for (int i = 1; i < 200; i++) /* { dg-note {loopopt: the statement cannot} } */
    a[i] *= a[i - 1];
}
