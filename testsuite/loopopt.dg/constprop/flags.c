/* { dg-options "-O0 +position=ssa" } */
/* { dg-option-sets "-fno-rounding-math" "-frounding-math" "-fsanitize=undefined" "-msse2 -mfpmath=387" "+limit=0" } */
double third(void) {
  double a = 1;
  double b = 3;
  return a / b;
}
/* { dg-if -fno-rounding-math dg-stats third constants >0 } */
/* { dg-if !-fno-rounding-math dg-stats third constants 0 } */
