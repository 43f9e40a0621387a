/* A walk down the columns, which is always worth a new nest. */
#define SUM_COLUMNS             \
  for (int j = 0; j < m; j++)   \
    for (int i = 1; i < n; i++) \
  a[i * m + j] += a[(i - 1) * m + j]
