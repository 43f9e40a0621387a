/* D = (A B) C, through the temporary T. */
#ifndef N
#define N 500
#endif
float A[N][N], B[N][N], C[N][N], D[N][N], T[N][N];

void matmul_chain(void) {
  int i, j, k;
  for (i = 0; i < N; i++)
    for (j = 0; j < N; j++) {
      T[i][j] = 0;
      for (k = 0; k < N; k++)
        T[i][j] += A[i][k] * B[k][j];
    }
  for (i = 0; i < N; i++)
    for (j = 0; j < N; j++) {
      D[i][j] = 0;
      for (k = 0; k < N; k++)
        D[i][j] += T[i][k] * C[k][j];
    }
}
