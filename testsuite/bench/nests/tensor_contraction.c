/* C(a,b,c) = the sum over d and e of X(a,d,b,e) Y(e,d,c). */
#ifndef N
#define N 44
#endif
float C[N][N][N], X[N][N][N][N], Y[N][N][N];

void tensor_contraction(void) {
  for (int a = 0; a < N; a++)
    for (int b = 0; b < N; b++)
      for (int c = 0; c < N; c++) {
        float sum = 0;
        for (int d = 0; d < N; d++)
          for (int e = 0; e < N; e++)
            sum += X[a][d][b][e] * Y[e][d][c];
        C[a][b][c] = sum;
      }
}
