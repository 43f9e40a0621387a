/* C = A B for square matrices of REAL, as in a textbook. */
#ifndef REAL
#define REAL double
#endif

void product(REAL *c, const REAL *a, const REAL *b, int n) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      REAL sum = 0;
      for (int k = 0; k < n; k++)
        sum += a[i * n + k] * b[k * n + j];
      c[i * n + j] = sum;
    }
}
