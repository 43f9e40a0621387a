/* y = A x. */
void matvec(float *y, const float *a, const float *x, int rows, int cols) {
  for (int i = 0; i < rows; i++) {
    float sum = 0;
    for (int j = 0; j < cols; j++)
      sum += a[i * cols + j] * x[j];
    y[i] = sum;
  }
}
