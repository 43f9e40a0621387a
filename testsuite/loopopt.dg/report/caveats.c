/* What "vectorized" alone would hide. */
/* { dg-require x86 isl } */
/* { dg-options "-O3 +report" } */
/* { dg-option-sets -march=x86-64 -march=x86-64-v3 "-march=x86-64-v3 -ffp-contract=off" } */
void fused(int n, float *restrict x, float *restrict y) {
  for (int i = 1; i < n; i++) { /* { dg-loop applied reorder } */
    x[i] = y[i - 1] * x[i] + 1;
    y[i] = y[i + 1] * 3;
  }
}

void integers(int n, int *restrict x, int *restrict y) {
  for (int i = 1; i < n; i++) { /* { dg-loop applied reorder } */
    x[i] = y[i - 1] * x[i] + 1;
    y[i] = y[i + 1] * 3;
  }
}
/* { dg-if {-march=x86-64-v3 !-ffp-contract=off} dg-scan compiler {results may differ.*-ffp-contract=off prevents} 1 } */
/* { dg-if -march=x86-64 dg-scan-not compiler {results may differ} } */
/* { dg-if -ffp-contract=off dg-scan-not compiler {results may differ} } */

void strided(int n, long step, float *restrict p, const float *q) {
  for (int i = 0; i < n; i++) /* { dg-note {still slow: some vectors are loaded one element at a time} } */
    p[i] = 1 / q[i * step] / p[i];
}
/* { dg-scan compiler {one element at a time} 1 } */

double point[3], shift[3];

void coordinates(int n) {
#pragma GCC unroll 1
  for (int i = 0; i < n; i++) /* { dg-if gcc<13 dg-note {still slow: the loop has at most [34] iterations} } */
    point[i] /= shift[i];
}
