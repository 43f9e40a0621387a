/* The cheap statement hides in the running sum's latency: splitting loses (like TSVC s221). */
void cheap_beside_sum(float *cost, float *total, const float *count, const float *fee, int n) {
  for (int i = 1; i < n; i++) {
    cost[i] += count[i] * fee[i];
    total[i] = total[i - 1] + cost[i] - fee[i];
  }
}
