/* A = L U in place by Doolittle's method: row i of U, then column i of L. */
#ifndef N
#define N 800
#endif
double A[N][N];

void lu(void) {
  for (int i = 0; i < N; i++) {
    for (int j = i; j < N; j++)
      for (int k = 0; k < i; k++)
        A[i][j] -= A[i][k] * A[k][j];
    for (int j = i + 1; j < N; j++) {
      for (int k = 0; k < i; k++)
        A[j][i] -= A[j][k] * A[k][i];
      A[j][i] /= A[i][i];
    }
  }
}
