/* A bound that is never set keeps GCC's own warning; a variable first set in the loop is no matter. */
/* GCC only: an analyser objects to the fault that is under test. */
/* { dg-require isl } */
void unset_bound(float *restrict a, float *restrict b) {
  int n;                        /* { dg-warning "is used uninitialized" 0 } */
  for (int i = 1; i < n; i++) { /* { dg-loop reason maybe-unset } */
    a[i] = b[i - 1] + 2;
    b[i] = b[i + 1] - 1;
  }
}

float set_in_the_loop(float *restrict a, float *restrict b, int n) {
  float last;
  for (int i = 1; i < n; i++) { /* { dg-loop applied reorder } */
    a[i] = b[i - 1] + 2;
    last = b[i] = b[i + 1] - 1;
  }
  return n > 1 ? last : 0;
}
