/* Even an exact difference depends on the rounding mode, which decides the sign of its zero. */
/* { dg-do run } */
/* { dg-options "-O0 +position=ssa -frounding-math" } */
#include <fenv.h>
#include <math.h>

double difference(void) {
  double a = 1;
  double b = 1;
  return a - b;
}

int main(void) {
  fesetround(FE_DOWNWARD);
  return !signbit(difference());
}
