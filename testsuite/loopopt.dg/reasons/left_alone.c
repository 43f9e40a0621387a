/* { dg-options "-O3 -march=x86-64-v3 +report" } */
/* { dg-require isl } */
float a[4096], b[4096], c[4096], m[256][256];

void cheap_beside_recurrence(void) {
  /* { dg-note {would gain too little \[unprofitable\]} .+1 } */
  for (int i = 1; i < 4096; i++) { /* { dg-loop reason recurrence applied "" } */
    a[i] += c[i];
    b[i] = b[i - 1] * a[i] + c[i];
  }
}

void becomes_memset(int n) {
  for (int i = 0; i < n; i++) /* { dg-loop reason in-good-order vectorized unknown } */
    a[i] = 0;
}

__attribute__((cold)) void rare(void) {
  for (int i = 0; i < 4096; i++) /* { dg-loop reason cold } */
    a[i] += b[i];
}

void excluded(void) {
#pragma loopopt off
  for (int j = 0; j < 256; j++) /* { dg-loop reason disabled-in-source } */
    for (int i = 1; i < 256; i++)
      m[i][j] *= m[i - 1][j] * m[i - 1][j - 1];
}

void off_is_not_ivdep(int *p, int *q, int n) {
#pragma loopopt off
  for (int i = 0; i < n; i++) /* { dg-loop verdicts S1:assumed:may-alias } */
    p[i] += q[i];
}

void triangle(void) {
  for (int i = 1; i < 256; i++) /* { dg-loop reason dependence-order } */
    for (int j = 0; j < i; j++)
      a[i] += m[j][i] * a[i - j - 1];
}

void ragged_sum(void) {
  for (int i = 0; i < 256; i++) /* { dg-loop reason unprofitable } */
    for (int j = 0; j < 256; j++)
      m[i][j] = __builtin_sinf(m[i][j]);
}
