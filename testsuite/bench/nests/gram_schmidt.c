/* A = Q R by modified Gram-Schmidt; Q replaces A. */
#include <math.h>

void gram_schmidt(int rows, int cols, double a[rows][cols], double r[cols][cols]) {
  for (int k = 0; k < cols; k++) {
    double squares = 0;
    for (int i = 0; i < rows; i++)
      squares += a[i][k] * a[i][k];
    double length = sqrt(squares);
    r[k][k] = length;
    for (int i = 0; i < rows; i++)
      a[i][k] /= length;
    for (int j = k + 1; j < cols; j++) {
      double dot = 0;
      for (int i = 0; i < rows; i++)
        dot += a[i][k] * a[i][j];
      r[k][j] = dot;
      for (int i = 0; i < rows; i++)
        a[i][j] -= dot * a[i][k];
    }
  }
}
