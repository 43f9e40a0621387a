/* Which loop carries what, the new order, the run-time tests, and why a nest is left alone. */
/* { dg-options +report=verbose } */
/* { dg-require isl x86 } */
float m[256][256];
void show(float);

void product(float *a, float *b, float *c, int n, int w, int p) {
  /* { dg-note {the 'i' loop carries only assumed dependences$} .+2 } */
  /* { dg-note {tested at run time: 'c' does not overlap 'a' or 'b'$} .+1 } */
  for (int i = 0; i < n; i++) /* { dg-loop applied "interchange version" reason null vectorized yes } */
    for (int j = 0; j < w; j++) {
      float sum = 0;
      for (int k = 0; k < p; k++)           /* { dg-loop verdicts S1:sequential:ordered-reduction dependences !*:*:*:assumed reason null } */
        sum += a[i * p + k] * b[k * w + j]; /* { dg-note {'b' may overlap 'c' \[may-alias\]$} } */
      c[i * w + j] = sum;
    }
}
/* { dg-scan compiler {^ +for each j, \d vectors at a time\n +for each k, with the sums in registers\n +(store to 'c'|set 'sum') \(line 14\)$} } */

void columns(void) {
  for (int j = 0; j < 256; j++)   /* { dg-note {the 'j' loop carries no dependence$} } */
    for (int i = 1; i < 256; i++) /* { dg-loop applied interchange reason null vectorized yes } */
      m[i][j] += m[i - 1][j];
}

void skewed(void) {
  /* { dg-note {the 'j' loop carries 1 dependence$} .+1 } */
  for (int j = 1; j < 255; j++) /* { dg-loop applied !interchange vectorized no } */
    for (int i = 1; i < 255; i++)
      m[i][j] = m[i + 1][j - 1] * m[i - 1][j]; /* { dg-note {reads 'm\[i \+ 1\]\[j - 1\]', written by S1 1 iteration of the 'j' loop earlier; directions \(<>\)$} } */
}

void call_inside(void) {
  for (int i = 0; i < 256; i++)   /* { dg-note {a loop inside this one cannot be analysed \(line 35: call\)} } */
    for (int j = 0; j < 256; j++) /* { dg-note {calls a function \(show\)} } */
      show(m[i][j]);
}
