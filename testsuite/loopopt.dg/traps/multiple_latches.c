/* The header has two back edges.  Along the first, k is unchanged and i steps by
   one; along the second both differ.  Reading the header PHIs through a single
   latch takes k * x for invariant and i for a unit-step induction variable. */
#include <stddef.h>
#include <string.h>

#include "fill.h"

#define N 200
static unsigned sel[N], out[N], expect[N];

__attribute__((noipa)) unsigned kernel(unsigned *restrict o, const unsigned *restrict s, int n, unsigned x) {
  int i = 0;
  unsigned k = 3;
top:
  o[i] = k * x;
  if (s[i] & 7) {
    if (++i < n)
      goto top;
  } else {
    k += 2;
    if ((i += 2) < n)
      goto top;
  }
  return k + i;
}

int main(void) {
  volatile unsigned k = 3, i = 0;
  fill(sel, sizeof sel, 1);
  for (; i < N; i++) {
    expect[i] = k * 11;
    if (!(sel[i] & 7))
      k += 2, i++;
  }
  return kernel(out, sel, N, 11) != k + i || memcmp(out, expect, sizeof out);
}
