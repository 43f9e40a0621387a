/* The trace shows the nest, what the rewrites made of it, and the plan. */
/* { dg-require isl } */
/* { dg-options "-O3 -march=x86-64-v3 +trace=restructure" } */
/* { dg-scan compiler {^  p0 = v\d+} 2 } */
/* { dg-scan compiler {^  A\d.*: memory, written, tested against A\d} } */
/* { dg-scan compiler {^  for i0.* = 0 \.\. p0 - 1$} 2 } */
/* { dg-scan compiler {^    S0 where i0 >= 0, -i0 \+ p0 - 1 >= 0$} 2 } */
/* { dg-scan compiler {^      n\d = load f32 A\d[^[]*\[i0 \+ 1\]$} 2 } */
/* { dg-scan compiler {^      n\d = mul f32 n\d n\d$} 6 } */
/* { dg-scan compiler {^rewritten nest:$} 1 } */
/* { dg-scan compiler {^  A\d[^:]*: variable, written$} 2 } */
/* { dg-scan compiler {^plan:.* split-nodes} 1 } */
/* { dg-scan compiler {^  vector kernel over i0, S0 S2 S1 S3: \d+ cycles$} 1 } */
void f(float *a, float *b, const float *c, int n) {
  for (int i = 0; i < n; i++) {
    a[i] = b[i] * c[i];
    b[i] = a[i] * a[i + 1];
  }
}
