/* A panel is filled for the first j alone, so its strips cannot go inside tiles of j. */
/* { dg-require isl } */
/* { dg-options "-O3 -march=x86-64-v3" } */
/* { dg-additional-options "-Wall -Wextra" } */
/* { dg-stats product restructured 1 } */
/* { dg-stats product plans_rejected 0 } */
void product(int n, int m, double g, int p, double *c, int q, const double *b, int r, const double *a, double *sums) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) {
      double t = 0;
      for (int k = 0; k < i; k++) {
        c[k * p + j] += b[i * q + j] * a[i * r + k];
        t += b[k * q + j] * a[i * r + k];
      }
      sums[j * n + i] = t;
      c[i * p + j] = g * c[i * p + j] + t;
    }
}
