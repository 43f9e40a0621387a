/* GCC only.  Each of these traps, raises a flag or is undefined, so it is left to run time. */
/* { dg-options "-O0 +position=ssa" } */
/* { dg-option-sets "" "-ftrapv" "-fsignaling-nans" "-fnon-call-exceptions" } */
#define OPERATION(name, type, left, operator, right) \
  int name(void) {                                   \
    type a = left;                                   \
    type b = right;                                  \
    return (int)(a operator b);                      \
  }

OPERATION(by_zero, int, 1, /, 0)
OPERATION(least_quotient, int, -__INT_MAX__ - 1, /, -1)
OPERATION(least_remainder, int, -__INT_MAX__ - 1, %, -1)
OPERATION(overflow, int, __INT_MAX__, +, 1)
OPERATION(long_shift, int, 1, <<, 40)
OPERATION(float_by_zero, double, 1, /, 0)
OPERATION(float_overflow, double, 1e300, *, 1e300)
OPERATION(float_underflow, double, 1e-300, *, 1e-300)
OPERATION(denormal, double, 1e-300, *, 1e-10)
OPERATION(unordered, double, __builtin_nan(""), <, 1)

int out_of_range(void) {
  double a = 1e30;
  return (int)a;
}

int zero_by_unknown(int b) {
  int a = 0;
  return a / b;
}
/* { dg-stats * constants 0 dead_removed 0 } */
