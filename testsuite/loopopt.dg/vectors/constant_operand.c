/* The value that a count of zeros has for zero stays a constant under a condition. */
/* { dg-require gcc>=14 } */
/* { dg-options "-O3 -march=x86-64-v4 +no-restructure-heuristics" } */
/* { dg-stats * restructured 1 } */
/* GCC only */

unsigned first[1000], second[1000];

void f(unsigned *restrict a, const unsigned *restrict b, const unsigned *restrict c, int n) {
  for (int i = 0; i < n; i++) {
    if (b[i])
      a[i] = 31 - __builtin_clzg(c[i], 32) > 4;
    first[i] += 3;
    second[i] += first[i + 1];
  }
}
