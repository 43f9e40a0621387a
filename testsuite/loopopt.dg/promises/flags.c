/* The user's flags win.  The first two sets show that the loop is otherwise restructured. */
/* { dg-options "" } */
/* { dg-option-sets "-O2" "-O3" "-O3 +no-restructure" "-O1" "-Os" "-O3 -fno-tree-vectorize" "-O3 -fno-tree-loop-vectorize" } */
/* { dg-option-sets "-O3 -ftrapv" "-O3 -fnon-call-exceptions" "-O3 -fsanitize=address" "-O3 -fsanitize=undefined" } */
/* { dg-option-sets "-O3 -fsanitize=thread" "-O3 -mfpmath=387" } */
/* { dg-if {!-O1 !-Os !-f* !-m* !+no-*} dg-loop .+6 applied reorder vectorized yes } */
/* { dg-if +no-* dg-loop .+5 applied "" } */
/* { dg-if -O[1s] dg-loop .+4 applied "" reason disabled-by-flag } */
/* { dg-if -f* dg-loop .+3 applied "" reason !null vectorized no } */
/* { dg-if -m* dg-loop .+2 applied "" } */
void f(float *restrict a, float *restrict b, int n) {
  for (int i = 0; i < n; i++) {
    a[i] *= 3;
    b[i] += a[i + 1];
  }
}
