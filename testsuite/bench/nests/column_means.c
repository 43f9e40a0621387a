/* The mean of each column. */
void column_means(float *mean, const float *data, int rows, int cols) {
  for (int j = 0; j < cols; j++) {
    float sum = 0;
    for (int i = 0; i < rows; i++)
      sum += data[i * cols + j];
    mean[j] = sum / rows;
  }
}
