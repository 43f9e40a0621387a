/* { dg-option-sets -UNDEBUG -DNDEBUG } */
#include <assert.h>

void scale(int *p, int n) {
  /* { dg-if -DNDEBUG dg-loop .+1 vectorized yes } */
  for (int i = 0; i < n; i++) { /* { dg-if {-UNDEBUG gcc<14} dg-loop reason assertion } */
    assert(p[i] >= 0);
    p[i] *= 3;
  }
}
