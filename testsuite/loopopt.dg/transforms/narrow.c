/* Counts, and sums of small integers, are added up in narrow lanes. */
/* { dg-do compare } */
/* { dg-option-sets "+count-versions" "+no-narrow" "-O2 -march=x86-64 -mno-avx +no-restructure-heuristics" } */
/* { dg-if +no-narrow dg-json {all(.functions[].loops[].applied[]?; . != "narrow")} } */
#define T signed char
#include "../trial.h"

#define KEEP(sum) (hash = hash * 31 + (unsigned long)(sum))

LOOP(count) {
  unsigned long seen = 0;
  for (int i = 0; i < n; i++) /* { dg-if !+no-narrow dg-loop applied narrow vectorized yes } */
    if (a[i] > (T)(p & 15))
      seen++;
  KEEP(seen);
}

LOOP(count_down_where_two_tests_hold) {
  long left = p;
  for (int i = 0; i < n; i++) /* { dg-if !+no-narrow dg-loop applied narrow } */
    if ((a[i] != b[i]) & (c[i] < 9))
      left -= 3;
  KEEP(left);
}

LOOP(signed_terms) {
  long sum = 0;
  for (int i = 0; i < n; i++) /* { dg-if !+no-narrow dg-loop applied narrow } */
    sum += a[i];
  KEEP(sum);
}

LOOP(large_terms_under_a_test) {
  unsigned sum = 0;
  for (int i = 0; i < n; i++) { /* { dg-if {!+no-narrow gcc<=12} dg-loop applied narrow } */
    unsigned char term = a[i] | 0xc0;
    sum += b[i] > -30 ? term : 0;
  }
  KEEP(sum);
}

LOOP(sign_is_extended_part_of_the_way) {
  unsigned long sum = 0;
  for (int i = 0; i < n; i++)
    sum += (unsigned short)a[i];
  KEEP(sum);
}

LOOP(illegal_terms_are_wide) {
  long sum = 0;
  for (int i = 0; i < n; i++)
    sum += a[i] * 100000 + i;
  KEEP(sum);
}
/* { dg-json {all(.functions[] | select(.name == "illegal_terms_are_wide") | .loops[].applied[]?; . != "narrow")} } */

LOOP(too_short) {
  long sum = 0;
  for (int i = 0; i < (n & 7); i++) /* { dg-if !+no-* dg-loop applied "" } */
    sum += a[i] > 0;
  KEEP(sum);
}
