/* The user's own blends of a sum and a difference, in a function with a new nest. */
/* { dg-require gcc>=12 } */
/* { dg-additional-options "-Wno-clobbered" } */
/* { dg-option-sets "-march=x86-64 +no-dispatch" "-m32 -march=x86-64 +no-dispatch -mfpmath=sse" } */
/* { dg-stats * restructured 2 } */
typedef float floats __attribute__((vector_size(16)));
typedef long double padded __attribute__((vector_size(2 * sizeof(long double))));

void step(void);
__attribute__((returns_twice)) int checkpoint(void);

void across_abnormal_edges(int n, int *restrict x, const int *restrict y, floats *p) {
  floats a = p[0], b = p[1];
  if (checkpoint())
    return;
  step();
  floats sum = a + b, difference = a - b;
  a = p[5];
  b = p[6];
  step();
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      x[j * n + i] += y[j * n + i];
  p[2] = __builtin_shufflevector(sum, difference, 0, 5, 2, 7);
  step();
  p[7] = a * b;
}

void with_padding(int n, int *restrict x, const int *restrict y, padded *p) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      x[j * n + i] += y[j * n + i];
  p[2] = __builtin_shufflevector(p[0] + p[1], p[0] - p[1], 0, 3);
}
