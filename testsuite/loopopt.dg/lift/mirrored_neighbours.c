/* A mirrored subscript stays within its array, so the arrays beside that do not fail the test. */
/* { dg-do run } */
/* { dg-require avx2 } */
/* { dg-additional-options "+count-versions" } */
enum { LENGTH = 500,
       TAPS = 11 };
unsigned long loopopt_version_counts[2];
double pool[4 * LENGTH], weights[TAPS] = {1, 2, 3};

__attribute__((noipa)) void smooth(const double *in, int length, const double *taps, int count, double *out) {
  for (int i = 0; i < length; i++) {
    double sum = 0;
    for (int k = 0; k < count; k++) {
      int at = i + k - count / 2;
      if (at < 0)
        at = -at;
      if (at >= length)
        at = 2 * (length - 1) - at;
      sum += taps[k] * in[at];
    }
    out[i] = sum;
  }
}

int main(void) {
  smooth(pool + LENGTH, LENGTH, weights, TAPS, pool + 2 * LENGTH + TAPS);
  return loopopt_version_counts[1] != 1;
}
