/* A = L transpose(L), a column at a time. */
#include <math.h>

void cholesky(double *l, const double *a, int n) {
  for (int j = 0; j < n; j++) {
    double pivot = a[j * n + j];
    for (int k = 0; k < j; k++)
      pivot -= l[j * n + k] * l[j * n + k];
    l[j * n + j] = sqrt(pivot);
    for (int i = j + 1; i < n; i++) {
      double sum = a[i * n + j];
      for (int k = 0; k < j; k++)
        sum -= l[i * n + k] * l[j * n + k];
      l[i * n + j] = sum / l[j * n + j];
    }
  }
}
