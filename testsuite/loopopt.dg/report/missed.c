/* { dg-options "-O3 +no-dispatch +report=missed -fopt-info-vec-optimized-missed=info" } */
/* { dg-require x86 } */
/* { dg-scan compiler {note: loopopt: } 1 } */
/* { dg-scan info {optimized: loopopt: vectorized by GCC in 16-byte vectors; the statement can be vectorized$} 1 } */
/* { dg-scan info {missed: loopopt: not vectorized: .*\[recurrence\]; the statement cannot} 1 } */
int a[200];

void good(void) {
  for (int i = 0; i < 200; i++)
    a[i] += 3;
}

void bad(void) {
  for (int i = 1; i < 200; i++) /* { dg-note {loopopt: not vectorized} } */
    a[i] *= a[i - 1];
}
