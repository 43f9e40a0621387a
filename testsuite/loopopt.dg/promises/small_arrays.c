/* No warning comes of vector loops, or of their remainders, on arrays that are too small for them. */
/* { dg-options "-O2" } */
/* { dg-option-sets "" "-O3 -march=x86-64-v3 +no-restructure-heuristics" } */
/* { dg-stats * restructured >=1 } */

#define KERNEL(size)                                                  \
  char zeros##size[size], sums##size[size], counts##size[(size) + 1]; \
  void f##size(int n) {                                               \
    for (int i = 0; i < n; i++) {                                     \
      zeros##size[i] = 0;                                             \
      counts##size[i] += 3;                                           \
      sums##size[i] = counts##size[i + 1] + zeros##size[i];           \
    }                                                                 \
  }

KERNEL(7)
KERNEL(12)
KERNEL(20)
KERNEL(28)
KERNEL(44)

char *checksums(int n, int m, const char *rows) {
  char *sums = __builtin_malloc(7);
  for (int j = 0; sums && j < m; j++) {
    sums[j] = 0;
    for (int i = 0; i < n; i++)
      sums[j] = sums[j] * 3 + rows[i * m + j];
  }
  return sums;
}
