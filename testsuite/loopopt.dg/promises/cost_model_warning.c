/* GCC warns of a loop that is marked for vectors under this option, and a new nest has no mark. */
/* { dg-options "-O2 -fsimd-cost-model=cheap" } */
/* { dg-stats shift restructured 1 } */
void shift(int n, float *a, float *b, const float *c) {
  for (int i = 1; i < n; i++) {
    a[i] = b[i - 1] + 1;
    b[i] = c[i] * 2;
  }
}
