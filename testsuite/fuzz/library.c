/* Takes the place of the library's fmin and fmax.  C leaves open which of two zeros they return,
   and GCC exchanges their operands freely.  Here -0 is the lesser, so that their order does not
   matter and a result can still be compared bit for bit. */
#include <math.h>
#include <stdbool.h>

static bool precedes(double a, double b) {
  return isless(a, b) || (a == b && signbit(a));
}

double fmin(double x, double y) {
  return isnan(y) || precedes(x, y) ? x : y;
}

double fmax(double x, double y) {
  return isnan(y) || precedes(y, x) ? x : y;
}

float fminf(float x, float y) {
  return isnan(y) || precedes(x, y) ? x : y;
}

float fmaxf(float x, float y) {
  return isnan(y) || precedes(y, x) ? x : y;
}
