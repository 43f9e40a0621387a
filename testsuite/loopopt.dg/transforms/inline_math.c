/* Formulas give the library's bits and exceptions, in every rounding mode. */
/* { dg-do compare } */
/* { dg-options "-O2 -march=x86-64 -mno-avx" } */
/* { dg-option-sets "" "-O3 -march=x86-64-v3 -frounding-math +no-restructure-heuristics" "-frounding-math +no-restructure-heuristics" "+no-inline-math" } */
/* { dg-if +no-inline-math dg-json {all(.functions[].loops[].applied[]?; . != "inline-math")} } */
#include <fenv.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

enum { RUN = 37,
       SIZES = 70,
       KINDS = 13 };

#ifdef __ROUNDING_MATH__
static const int modes[] = {FE_TONEAREST, FE_DOWNWARD, FE_UPWARD, FE_TOWARDZERO};
#else
static const int modes[] = {FE_TONEAREST};
#endif

/* GCC's own code for these is inexact, though it need not be. */
static int watched(const char *call) {
  return strstr(call, "floor") || strstr(call, "ceil") ? FE_ALL_EXCEPT & ~FE_INEXACT : FE_ALL_EXCEPT;
}

/* Integers, halves and their neighbours at each power of two; zeros, infinities and NaNs. */
#define SAMPLE(suffix, size, kind) ({                                                                                       \
  __auto_type power = ldexp##suffix(1, (size)-3);                                                                           \
  __typeof__(power) all[KINDS] = {power, power + .5F, power + 1.5F, power - .5F, nextafter##suffix(power, 0), power * 1.7F, \
                                  nextafter##suffix(power + .5F, 0), 0, 1e-40F, 3, INFINITY, NAN, power + 1};               \
  all[kind];                                                                                                                \
})

/* Each sample is tried alone, in one lane after another, so that its own exceptions are seen. */
#define TRIAL(name, In, suffix, Out, value)                                                   \
  __attribute__((noipa)) void name(int n, Out *restrict out, const In *in, const In *other) { \
    for (int i = 0; i < n; i++) {                                                             \
      __attribute__((unused)) In x = in[i], y = other[i];                                     \
      out[i] = (Out)(value);                                                                  \
    }                                                                                         \
  }                                                                                           \
  __attribute__((constructor, optimize("O0"))) static void try_##name(void) {                 \
    unsigned long hash = 0;                                                                   \
    for (int k = 0; k < 4 * SIZES * KINDS; k++)                                               \
      for (unsigned mode = 0; mode < sizeof modes / sizeof *modes; mode++) {                  \
        In in[RUN] = {0}, other[RUN] = {0}, x = SAMPLE(suffix, k / 4 / KINDS, k / 4 % KINDS); \
        In y = SAMPLE(suffix, k % 5, k / 4 / KINDS % KINDS);                                  \
        Out out[RUN];                                                                         \
        in[k % RUN] = k & 1 ? -x : x;                                                         \
        other[k % RUN] = k & 2 ? -y : y;                                                      \
        fesetround(modes[mode]);                                                              \
        feclearexcept(FE_ALL_EXCEPT);                                                         \
        name(RUN, out, in, other);                                                            \
        hash = hash * 31 + fetestexcept(watched(#value));                                     \
        fesetround(FE_TONEAREST);                                                             \
        for (int i = 0; i < RUN; i++) {                                                       \
          unsigned long bits = 0;                                                             \
          memcpy(&bits, &out[i], sizeof *out);                                                \
          hash = (hash << 9 | hash >> 55) * 31 + (isnan((double)out[i]) ? 1 : bits);          \
        }                                                                                     \
      }                                                                                       \
    printf(#name " %lx\n", hash);                                                             \
  }

TRIAL(to_short, float, f, short, lrintf(x)) /* { dg-if !+no-inline-math dg-loop applied inline-math vectorized yes } */
TRIAL(to_int, float, f, int, lrintf(x))     /* { dg-if !+no-inline-math dg-loop applied inline-math vectorized yes } */
TRIAL(to_long, float, f, long, lrintf(x))
TRIAL(clipped, float, f, short, x >= 32767 ? 32767 : lrintf(x))
TRIAL(double_to_int, double, , int, lrint(x)) /* { dg-if -O3 dg-loop applied inline-math vectorized yes } */
TRIAL(double_to_long, double, , long long, llrint(x))
TRIAL(away_to_int, float, f, int, lroundf(x)) /* { dg-if -O3 dg-loop applied inline-math vectorized yes } */
TRIAL(away_to_long, float, f, long, lroundf(x))
TRIAL(double_away_to_int, double, , int, lround(x))
TRIAL(double_away_to_long, double, , long, lround(x))
TRIAL(away, float, f, float, roundf(x)) /* { dg-if -O3 dg-loop applied inline-math vectorized yes } */
TRIAL(double_away, double, , double, round(x))
TRIAL(down, float, f, float, floorf(x))
TRIAL(double_down, double, , double, floor(x))
TRIAL(up, float, f, float, ceilf(x))
TRIAL(double_up, double, , double, ceil(x))
TRIAL(least, float, f, float, fminf(x, y)) /* { dg-if !+no-inline-math dg-loop applied inline-math vectorized yes } */
TRIAL(double_greatest, double, , double, fmax(x, y))
TRIAL(clamped, float, f, float, fminf(fmaxf(x, 0), 6))
TRIAL(root, float, f, float, sqrtf(x)) /* { dg-loop vectorized yes|partly } */
/* There is no formula for these. */
TRIAL(extended, double, , long, lrintl(x * 1.L + 1)) /* { dg-loop applied "" reason math-errno } */

int main(void) {
  return 0;
}
