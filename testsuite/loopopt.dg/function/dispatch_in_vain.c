/* A loop that gains nothing from wider vectors leaves no trace of the test for them. */
/* { dg-options "-O3 -march=x86-64" } */
/* { dg-scan-not *.s loopopt } */
void add_four(float *restrict a, const float *restrict b) {
  for (int i = 0; i < 4; i++)
    a[i] += b[i];
}

void smooth(int n, float *a) {
  for (int i = 1; i < n; i++)
    a[i] += 0.5F * a[i - 1];
}
