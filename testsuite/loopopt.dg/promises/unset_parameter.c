/* The run-time test reads `k`, which is set only where the loop would use it. */
void other(void);

void shift(int n, float *a, float *b, float *c, int clear, const int *offset) {
  int k;
  if (clear)
    k = *offset;
  other();
  for (int i = 1; i < n; i++) { /* { dg-loop reason maybe-unset } */
    a[i] = b[i - 1] + c[i];
    b[i] = b[i + 1] - 1;
    if (clear)
      c[i + k] = 0;
  }
}

void remedied(int n, float *a, float *b, float *c, int clear, const int *offset) {
  int k = 0;
  if (clear)
    k = *offset;
  other();
  for (int i = 1; i < n; i++) { /* { dg-loop reason null vectorized yes } */
    a[i] = b[i - 1] + c[i];
    b[i] = b[i + 1] - 1;
    if (clear)
      c[i + k] = 0;
  }
}
