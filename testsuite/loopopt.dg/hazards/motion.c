/* Invariants that look alike are not shared, and none is moved where that could change its bits. */
/* { dg-do run } */
/* { dg-require x86 } */
/* { dg-options "-O0 +position=ssa +no-licm-heuristics -freciprocal-math" } */
/* { dg-option-sets "" "-mfpmath=387" } */
/* { dg-if !-mfpmath=387 dg-stats sum hoisted 1 } */
/* { dg-if -mfpmath=387 dg-stats sum hoisted 0 } */
long narrow, wide;
double total, zeros[3];

void conversions(int n, long x) {
  do {
    narrow = (signed char)x;
    wide = (short)x;
  } while (--n);
}

void sum(int n, double x, double y) {
  do
    total += x * y;
  while (--n);
}

/* The reciprocal of a tiny divisor overflows, and would raise a flag. */
void quotients(int n, double divisor) {
  do
    zeros[n] /= divisor;
  while (--n);
}

int main(void) {
  quotients(2, 1e-310);
  conversions(2, 0x12345);
  sum(2, 3, 4);
  return narrow != 0x45 || wide != 0x2345 || total != 24 || zeros[1] != 0;
}
