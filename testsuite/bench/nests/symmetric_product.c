/* C = S B, where only the lower triangle of the symmetric S is stored. */
#ifndef N
#define N 600
#endif
double S[N][N], B[N][N], C[N][N];

void symmetric_product(void) {
  for (int i = 0; i < N; i++)
    for (int j = 0; j < N; j++) {
      double sum = 0;
      for (int k = 0; k <= i; k++)
        sum += S[i][k] * B[k][j];
      for (int k = i + 1; k < N; k++)
        sum += S[k][i] * B[k][j];
      C[i][j] = sum;
    }
}
