/* A loaded value that is used twice after its place has been overwritten. */
/* { dg-do compare } */
/* { dg-option-sets "" "+no-restructure-heuristics" } */
/* { dg-stats * restructured >=2 } */
#include "../trial.h"

LOOP(swap_and_copy) {
  for (int i = 0; i < n; i++) {
    T t = a[i];
    a[i] = b[i];
    b[i] = t;
    c[i] = t;
    BAIT(i);
  }
}

NEST(transpose_and_copy) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < i; j++) {
      T t = a[i * p + j];
      a[i * p + j] = a[j * p + i];
      a[j * p + i] = t;
      b[j * p + i] = t;
    }
}
