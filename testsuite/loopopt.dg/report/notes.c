/* { dg-options "-O2 -Werror +report +listing +no-restructure" } */
int x[200], y[200], z[200];

void f(void) {
  /* { dg-note {1 of 3 statements can be vectorized; order S2, \{S1, S3\}$} .+2 } */
  /* { dg-note {loopopt: not vectorized: each iteration depends on an earlier one \('z'\)} .+1 } */
  for (int i = 1; i < 199; i++) {
    /* { dg-note {S1 reads 'z\[i - 1\]', written by S3 1 iteration earlier$} .+1 } */
    x[i] = y[i - 1] + z[i - 1] + 7; /* { dg-note {S1 and S3 form a recurrence \[recurrence\]$} } */
    y[i] = (z[i] + y[i + 1]) / 4;   /* { dg-note {S2 is a vector statement$} } */
    z[i] = x[i] + 2;
  }
}
/* { dg-scan compiler {i\+\+\) \{\n +S2: y\[i\] = .* / 4; /\* vector statement .*\n +S1: x} } */
