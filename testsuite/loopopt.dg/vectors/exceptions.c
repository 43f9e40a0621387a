/* A lane whose condition is false raises no exception and touches no memory.  Each such lane holds
   operands that would, and the second half of each array lies in a page that may not be used. */
/* { dg-do run } */
/* { dg-option-sets "" "-O2 -march=x86-64 +no-dispatch +no-restructure-heuristics" "+no-restructure-heuristics" } */
/* GCC's own vectorizer compares in every lane, so it is kept from these loops. */
/* { dg-additional-options "-fno-math-errno -fvect-cost-model=very-cheap" } */
#define _GNU_SOURCE
#include <fenv.h>
#include <float.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#define GUARDED(name, statement)                                                             \
  __attribute__((noipa)) void name(float *a, const float *b, int *k, const int *on, int n) { \
    (void)a, (void)b, (void)k;                                                               \
    for (int i = 0; i < n; i++)                                                              \
      if (on[i])                                                                             \
        statement;                                                                           \
  }

/* Where the condition holds, all operands are 1 and every result is exact. */
GUARDED(product, a[i] += b[i] * b[i])
GUARDED(quotient, a[i] = a[i] / b[i])
GUARDED(reciprocal, a[i] = 2 / b[i])
GUARDED(sum_then_product, a[i] = (b[i] + FLT_MAX * (b[i] - 1)) * 2)
GUARDED(constant_then_product, a[i] = (b[i] - 1.0000001F) * (b[i] - 1.0000001F))
GUARDED(huge_constant, a[i] = (b[i] * -0x1p127F + 0x1p127F) * 4)
GUARDED(infinite_constant, a[i] = b[i] * INFINITY)
GUARDED(conversion, k[i] = (int)(b[i] * a[i]))
GUARDED(comparison, a[i] = b[i] < 3 ? a[i] * 2 : 0)
GUARDED(integer_quotient, k[i] = 7 / k[i])
GUARDED(remainder_of_negative, k[i] = INT_MIN % k[i])

/* Here the operands are loaded in every iteration. */
__attribute__((noipa)) void loaded_anyway(float *a, const float *b, int *k, const int *on, int n) {
  for (int i = 0; i < n / 2; i++) {
    float x = b[i];
    a[i] = x;
    if (on[i])
      k[i] = (int)(4 / x + x * x);
  }
}

#define LOADED_ANYWAY(name, statements)                                                      \
  __attribute__((noipa)) void name(float *a, const float *b, int *k, const int *on, int n) { \
    for (int i = 0; i < n / 2; i++) {                                                        \
      float x = b[i];                                                                        \
      int y = k[i];                                                                          \
      a[i] = x;                                                                              \
      statements;                                                                            \
    }                                                                                        \
  }

LOADED_ANYWAY(compared_anyway, k[i] = on[i] && x < 3 ? 5 : y)
LOADED_ANYWAY(divided_anyway, k[i] = on[i] ? 7 / y : y)
LOADED_ANYWAY(root_anyway, k[i] = on[i] ? (int)sqrtf(x) : y)

/* { dg-if !+no-restructure-* dg-json {[.functions[] | select(.name | test("^(product|quotient|reciprocal|loaded_anyway)$")) | .loops[] | .vectorized == "yes" and .applied != []] | length == 4 and all} } */

static void (*const kernels[])(float *, const float *, int *, const int *, int) = {
    product, quotient, reciprocal, sum_then_product, constant_then_product, huge_constant,
    infinite_constant, conversion, comparison, integer_quotient, remainder_of_negative, loaded_anyway,
    compared_anyway, divided_anyway, root_anyway};

enum { HALF = 64 };

static void *before_forbidden_page(void) {
  long page = sysconf(_SC_PAGESIZE);
  char *start = mmap(NULL, 2 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  mprotect(start + page, page, PROT_NONE);
  return start + page - HALF * sizeof(float);
}

__attribute__((optimize("O0"))) int main(void) {
  static const float harmful[] = {0, FLT_MAX, FLT_MIN, INFINITY, NAN, __builtin_nansf(""), 1.0F / 3};
  float *a = before_forbidden_page(), *b = before_forbidden_page();
  int *k = before_forbidden_page(), on[2 * HALF] = {0};
  for (int trapping = 0; trapping < 2; trapping++)
    for (unsigned which = 0; which < sizeof kernels / sizeof *kernels; which++) {
      for (int i = 0; i < HALF; i++) {
        on[i] = i % 3 == 0;
        a[i] = b[i] = on[i] ? 1 : harmful[i % 7];
        k[i] = on[i] ? 1 : -(i % 2);
      }
      feclearexcept(FE_ALL_EXCEPT);
      feenableexcept(trapping ? FE_ALL_EXCEPT : 0);
      kernels[which](a, b, k, on, 2 * HALF);
      fedisableexcept(FE_ALL_EXCEPT);
      if (fetestexcept(FE_ALL_EXCEPT)) {
        printf("kernel %u raised %#x\n", which, fetestexcept(FE_ALL_EXCEPT));
        return 1;
      }
    }
  return 0;
}
