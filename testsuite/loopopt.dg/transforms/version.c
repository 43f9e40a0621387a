/* A copy of the loop runs where a test shows that what might alias or wrap does not. */
/* { dg-do compare } */
/* { dg-option-sets "+count-versions" "+no-version" "-O2 -march=x86-64 -mno-avx +no-restructure-heuristics" } */
/* { dg-if +no-version dg-json {all(.functions[].loops[].applied[]?; . != "version")} } */
#define T int
#include "../trial.h"

/* The bound is overwritten when the arrays overlap, but never grows. */
LOOP(bound_through_pointer) {
  *c = n;
  keep(0);
  for (int i = 0; i < *c; i++) /* { dg-if !+no-* dg-loop applied version vectorized yes } */
    a[i] = (a[i] + b[i]) & 31;
}

LOOP(factor_through_pointer) {
  for (int i = 0; i < n; i++)
    a[i] = (b[i] ^ *c) + *d;
}

LOOP(many_pointers) {
  T *e = a + n + 1, *f = b + n + 2, *g = c + n + 3;
  __asm__(""
          : "+r"(e), "+r"(f), "+r"(g));
  for (int i = 0; i < n; i++) { /* { dg-if !+no-* dg-loop applied version vectorized yes } */
    a[i] ^= e[i];
    b[i] ^= f[i];
    c[i] ^= e[i] + g[i];
    d[i] ^= f[i] + g[i];
  }
}

/* The sum wraps for a negative p, and then runs through the same 256 elements again. */
LOOP(narrow_subscript) {
  unsigned char start = p;
  for (int i = 0; i < n; i++) /* { dg-if !+no-* dg-loop applied version vectorized yes } */
    a[(unsigned char)(start + i)] += 3;
}

LOOP(unsigned_subscript) {
  unsigned start = p < 0 ? 0 : p;
  for (unsigned i = 0; (int)i < n; i++) /* { dg-if -O2 dg-loop applied version vectorized yes } */
    a[start + i] += b[i];
}

LOOP(illegal_range_unknown) {
  for (int i = 0; i < n; i++) /* { dg-loop applied "" vectorized no } */
    a[b[i] & 7] ^= c[i];
}

LOOP(gcc_makes_the_test) {
  for (int i = 0; i < n; i++) /* { dg-if !+no-* dg-loop applied "" vectorized yes } */
    a[i] += b[i];
}
