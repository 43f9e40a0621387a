/* A long body must gain a third.  The terms from the input can be added up in vectors, and those
   from the output cannot. */
/* { dg-require x86 } */
/* { dg-options "-O2 +trace=restructure" } */
/* { dg-scan compiler {estimated gain 1\.(2[6-9]|3[0-2]), unprofitable} 1 } */

#define INPUT(k) b[k] * x[i - (k)] + b[(k) + 1] * x[i - (k)-1]
#define OUTPUT(k) a[k] * y[i - (k)] - a[(k)-1] * y[i - (k) + 1]
#define INPUTS(k) INPUT(k) + INPUT((k) + 2) + INPUT((k) + 4) + INPUT((k) + 6) + INPUT((k) + 8)

void marginal(float *y, const float *x, const float *b, const float *a, int n) {
  for (int i = 10; i < n; i++) /* { dg-loop applied "" } */
    y[i] = INPUTS(0) - OUTPUT(8) - OUTPUT(6) - OUTPUT(4) - OUTPUT(2);
}

void clear(float *y, const float *x, const float *b, const float *a, int n) {
  for (int i = 20; i < n; i++) /* { dg-loop applied widen } */
    y[i] = INPUTS(0) + INPUTS(10) - OUTPUT(8) - OUTPUT(6) - OUTPUT(4) - OUTPUT(2);
}
