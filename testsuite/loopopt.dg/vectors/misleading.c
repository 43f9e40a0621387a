/* A loop whose only gain would be vectors is left alone if GCC must be kept from making them. */
/* { dg-option-sets "" "+no-restructure-heuristics" } */
void with_gaps(int n, float *a, const float *b, const float *c) {
  /* { dg-if +no-* dg-loop .+2 applied version vectorized no } */
  /* { dg-if !+no-* dg-loop .+1 applied "" } */
  for (int i = 0; i < n; i++) {
    a[2 * i] = c[0] / b[3 * i] / a[2 * i + 2];
    a[2 * i + 1] = c[0] / b[3 * i + 1] / a[2 * i + 3];
    a[-1] = 0;
  }
}

void without(int n, float *a, const float *b, const float *c) {
  for (int i = 0; i < n; i++) { /* { dg-loop applied version vectorized yes } */
    a[2 * i] = c[0] / b[2 * i] / a[2 * i + 2];
    a[2 * i + 1] = c[0] / b[2 * i + 1] / a[2 * i + 3];
    a[-1] = 0;
  }
}
