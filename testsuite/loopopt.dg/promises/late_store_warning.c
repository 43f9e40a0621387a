/* GCC moves the last stores out of the original, and would warn of them for sizes that only a
   failed test leads to. */
/* { dg-options "-O2 -Wall +no-dispatch +no-restructure-heuristics" } */
/* { dg-stats mix restructured 1 } */
extern signed char a[4400], b[4400], c[4400], d[4400], in[4400], out[4400];

void mix(unsigned n, int f) {
  for (unsigned i = 0; i < n - 1; i++) {
    a[3 * i] = b[3 * i] + (i - f * f);
    a[3 * i + 1] = b[3 * i + 1] + (i - f * f);
    a[3 * i + 2] = b[3 * i + 2] + (i - f * f);
    out[3 * i] = in[3 * i];
    out[3 * i + 2] = in[3 * i];
    b[3 * i] += c[3 * i];
    b[3 * i + 1] += c[3 * i + 1];
    b[3 * i + 2] += c[3 * i + 2];
    a[3 * i + 4] = b[3 * i] + a[3 * i + 3] * d[3 * i];
    a[3 * i + 4] = b[3 * i + 1] + a[3 * i + 4] * d[3 * i + 1];
    a[3 * i + 5] = b[3 * i + 2] + a[3 * i + 5] * d[3 * i + 2];
  }
}
