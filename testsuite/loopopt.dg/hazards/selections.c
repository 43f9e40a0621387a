/* Selections on data with ties, both zeros and NaNs, from every kind of start.  The bits of the
   results are compared, and whether the invalid-operation flag is raised. */
/* { dg-do compare } */
/* { dg-additional-options "-lm" } */
#include <fenv.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

enum { LONGEST = 150 };

#define SELECTION(name, T, ...)                                                                 \
  __attribute__((noipa)) static int name##_loop(int n, const T *a, const char *seen, T *keys) { \
    T m = keys[0], h = keys[1];                                                                 \
    int at = -1, other = -1;                                                                    \
    for (int i = 0; i < n; i++) {                                                               \
      T x = a[i];                                                                               \
      __VA_ARGS__;                                                                              \
    }                                                                                           \
    (void)seen;                                                                                 \
    keys[0] = m;                                                                                \
    keys[1] = h;                                                                                \
    return at * 1000 + other;                                                                   \
  }                                                                                             \
  __attribute__((constructor, optimize("O1"))) static void name(void) {                         \
    unsigned long hash = 0;                                                                     \
    state = 1;                                                                                  \
    for (int trial = 0; trial < 6000; trial++) {                                                \
      T a[LONGEST], keys[2];                                                                    \
      char seen[LONGEST];                                                                       \
      unsigned long bits[2] = {0};                                                              \
      int n = next() % LONGEST, kind = next();                                                  \
      for (int i = 0; i < LONGEST; i++) {                                                       \
        a[i] = datum(kind, (T)0.5 != 0, 200);                                                   \
        seen[i] = next() % 3 == 0;                                                              \
      }                                                                                         \
      keys[0] = datum(kind, (T)0.5 != 0, 6);                                                    \
      keys[1] = datum(kind, (T)0.5 != 0, 6);                                                    \
      feclearexcept(FE_INVALID);                                                                \
      hash = hash * 31 + name##_loop(n, a, seen, keys);                                         \
      hash = hash * 31 + !fetestexcept(FE_INVALID);                                             \
      memcpy(bits, keys, sizeof keys);                                                          \
      hash = (hash * 31 + bits[0] + (bits[0] >> 31)) * 31 + bits[1] + (bits[1] >> 31);          \
    }                                                                                           \
    printf("%s %lx\n", #name, hash);                                                            \
  }

static unsigned state;

static int next(void) {
  state = state * 1664525U + 1013904223U;
  return state >> 12;
}

/* KIND chooses the range, whether all have one sign, and whether one in RARITY is a NaN. */
__attribute__((noipa)) static double datum(int kind, int is_real, int rarity) {
  double value = next() % (kind & 1 ? 3 : 100);
  if (is_real && (kind & 6) == 0 && next() % rarity == 0)
    return NAN;
  return (value && (kind & 8) ? kind & 16 : next() & 1) ? -value : value;
}

SELECTION(first_greatest, float, if (x > m) m = x, at = i)
SELECTION(last_greatest, float, if (x >= m) m = x, at = i)
SELECTION(first_least, double, if (x < m) m = x, at = i)
SELECTION(takes_nans, float, m = m > x ? m : x)
SELECTION(takes_nans_and_places, double, if (!(x >= m)) m = x, at = i)
SELECTION(quiet, float, if (isgreater(x, m)) m = x, at = i)
/* Which of two zeros these give changes with the order in which GCC happens to pass them. */
SELECTION(by_fmax, float, m = fmaxf(m, x + 0.5F))
SELECTION(by_fmin, double, m = fmin(x + 0.5, m))
SELECTION(ties_differ, float, if (x >= m) at = i; m = x > m ? x : m)
SELECTION(else_if, float, if (x < m) m = x, at = i; else if (x > h) h = x, other = i)
SELECTION(two_keys, double, if (x <= m) m = x, at = i; if (x > h) h = x, other = i)
SELECTION(guarded, float, if (!seen[i] && x < m) m = x, at = i)
SELECTION(guarded_last, int, if (!seen[i] && x <= m) m = x, at = i)
SELECTION(last_where, float, if (x > 1) at = i, h = x)
SELECTION(bytes, signed char, if (x > m) m = x, at = i)
SELECTION(shorts, short, if (x <= m) m = x, at = i)
SELECTION(longs, long, if (x < m) m = x, at = i)
SELECTION(with_last_value, float, if (x > m) m = x, at = i; h = x)

/* { dg-json {[.functions[].loops[] | select(any(.applied[]?; . == "extremum"))] | length >= 16} } */

int main(void) {
  return 0;
}
