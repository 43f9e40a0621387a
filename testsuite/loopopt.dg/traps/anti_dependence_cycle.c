/* The second statement needs the new a[i] but the old a[i + 1]: a flow dependence
   one way and an anti-dependence back.  Reordering or distributing in either
   order breaks the cycle unless the old value is first saved. */
#include <stddef.h>
#include <string.h>

#include "fill.h"

#define N 200
static unsigned a[N + 1], b[N], c[N], a2[N + 1], b2[N];

__attribute__((noipa)) void kernel(void) {
  for (int i = 0; i < N; i++) {
    a[i] = b[i] * 3 + c[i];
    b[i] = a[i] ^ a[i + 1];
  }
}

static void reference(volatile unsigned *a, volatile unsigned *b) {
  for (int i = 0; i < N; i++) {
    a[i] = b[i] * 3 + c[i];
    b[i] = a[i] ^ a[i + 1];
  }
}

int main(void) {
  fill(a, sizeof a, 1);
  fill(b, sizeof b, 2);
  fill(c, sizeof c, 3);
  memcpy(a2, a, sizeof a);
  memcpy(b2, b, sizeof b);
  kernel();
  reference(a2, b2);
  return memcmp(a, a2, sizeof a) || memcmp(b, b2, sizeof b);
}
