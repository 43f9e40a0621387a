/* A loop that was unrolled by hand is rolled up, unless GCC runs its copies side by side. */
/* { dg-option-sets "-O2" "-O3" } */

void add(unsigned char *restrict a, const unsigned char *restrict b, int n) {
  for (int i = 0; i + 2 < n; i += 3) { /* { dg-if {-O2 gcc<=12} dg-loop applied reroll } */
    a[i] += b[i];
    a[i + 1] += b[i + 1];
    a[i + 2] += b[i + 2];
  }
}

void scale(float *restrict a, const float *restrict b, int n) {
  for (int i = 0; i < 4096; i += 2) { /* { dg-if gcc>=12 dg-loop applied "" } */
    a[i] = b[i] * (float)n;
    a[i + 1] = b[i + 1] * (float)n;
  }
}
