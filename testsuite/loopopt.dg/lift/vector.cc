/* Indexing a std::vector reads its base, and often its size, from memory. */
/* { dg-do compare } */
#include <vector>

#include "../trial.h"

using values = std::vector<T>;

__attribute__((noipa)) void multiply(values &c, const values &a, const values &b, size_t n) {
  for (size_t i = 0; i < n; i++) /* { dg-loop applied interchange vectorized yes } */
    for (size_t j = 0; j < n; j++)
      for (size_t k = 0; k < n; k++)
        c[i * n + j] += a[i * n + k] * b[k * n + j];
}

/* GCC 15 leaves this loop's test at its top, so the bases are not sure to be loaded. */
__attribute__((noipa)) void grow(values &stock, values &sales, const values &rate) {
  for (size_t i = 0; i < stock.size() - 1; i++) { /* { dg-if !gcc==15 dg-loop applied reorder vectorized yes } */
    stock[i] *= rate[i];
    sales[i] += stock[i + 1];
  }
}

NEST(vectors) {
  if (overlapping || n < 1 || n > 66 || n != m)
    return;
  values x(a, a + n * n), y(b, b + n * n), z(c, c + n * n);
  multiply(x, y, z, n);
  multiply(y, y, z, n);
  grow(x, z, y);
  grow(z, z, x);
  for (const values *result : {&x, &y, &z})
    keep_all(result->data(), n * n);
}
