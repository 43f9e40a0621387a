/* A sum that may be taken in any order. */
void integer_sum(int *total, const int *x, int n) {
  int sum = 0;
  for (int i = 0; i < n; i++)
    sum += x[i];
  *total = sum;
}
