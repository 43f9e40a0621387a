/* The validator rejects a plan that was spoilt on purpose. */
/* { dg-additional-options "+inject-fault=schedule" } */
void nodes_split(float *a, float *b, int n) {
  for (int i = 0; i < n; i++) { /* { dg-error {validator rejected} } */
    a[i] = b[i] / 3;
    b[i] = (a[i] + a[i + 1]) / 5;
  }
}

void distributed(float *a, const float *b, int n, int m) {
  for (int j = 0; j < m; j++) { /* { dg-error {validator rejected} } */
    a[j] = 1;
    for (int i = 0; i < n; i++)
      a[j] += b[i * m + j];
  }
}
