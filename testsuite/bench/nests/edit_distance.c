/* The table of Levenshtein distances between the prefixes of two strings. */
static int min(int a, int b) {
  return a < b ? a : b;
}

void edit_distance(int n, int m, const char *s, const char *t, int d[n + 1][m + 1]) {
  for (int i = 1; i <= n; i++)
    for (int j = 1; j <= m; j++) {
      int cost = s[i - 1] == t[j - 1] ? 0 : 1;
      d[i][j] = min(min(d[i - 1][j] + 1, d[i][j - 1] + 1), d[i - 1][j - 1] + cost);
    }
}
