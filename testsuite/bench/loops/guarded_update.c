/* Arithmetic that might raise an exception, under a condition. */
void guarded_update(float *balance, const float *amount, const float *rate, int n) {
  for (int i = 0; i < n; i++)
    if (amount[i] > 0)
      balance[i] += amount[i] * rate[i];
}
