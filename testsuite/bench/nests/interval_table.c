/* The cheapest way to join each run of pieces, from the best place to cut it in two. */
void interval_table(int n, int best[n][n], const int weight[n][n]) {
  for (int i = n - 2; i >= 0; i--)
    for (int j = i + 1; j < n; j++) {
      int least = 1 << 29;
      for (int k = i; k < j; k++) {
        int cost = best[i][k] + best[k + 1][j];
        if (cost < least)
          least = cost;
      }
      best[i][j] = least + weight[i][j];
    }
}
