/* Rows of a sparse matrix, with a dense loop over several vectors around each. */
void sparse_vectors(int rows, int vectors, const int *restrict first, const int *restrict index,
                    const double *restrict entry, const double *restrict x, double *restrict y) {
  for (int i = 0; i < rows; i++)
    for (int v = 0; v < vectors; v++) {
      double sum = 0.0;
      for (int p = first[i]; p < first[i + 1]; p++)
        sum += entry[p] * x[index[p] * vectors + v];
      y[i * vectors + v] = sum;
    }
}
