/* A nest with too many dependences to list gets no verdicts, and leaves work for the next. */
/* { dg-options "-O2 +no-restructure" } */
#define ONE(k) (a[x[i + (k)]] += a[x[j + (k)]])
#define FOUR(k) (ONE(k), ONE((k) + 1), ONE((k) + 2), ONE((k) + 3))
#define SIXTEEN(k) (FOUR(k), FOUR((k) + 4), FOUR((k) + 8), FOUR((k) + 12))

void crowded(int m, float *a, const int *x) {
  for (int s = 0; s < m; s++) /* { dg-loop reason quota verdicts "" } */
    for (int t = 0; t < m; t++)
      for (int i = 0; i < m; i++)
        for (int j = 0; j < m; j++) {
          SIXTEEN(0);
          SIXTEEN(16);
        }
  for (int i = 1; i < m; i++) /* { dg-loop verdicts S1:sequential:recurrence } */
    a[i] *= a[i - 1];
}
