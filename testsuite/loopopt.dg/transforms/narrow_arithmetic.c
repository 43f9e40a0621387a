/* Arithmetic on bytes is made in lanes of 16 bits where those hold all that matters. */
/* { dg-do compare } */
/* { dg-options "-O2" } */
/* { dg-option-sets "" "+no-narrow" "-march=x86-64-v3 +no-restructure-heuristics" } */
/* { dg-if +no-narrow dg-json {all(.functions[].loops[].applied[]?; . != "narrow")} } */
#define T unsigned char
#include "../trial.h"

LOOP(blend) {
  T weight = (T)(p * 7);
  for (int i = 0; i < n; i++) /* { dg-if !+no-narrow dg-loop applied narrow vectorized yes } */
    a[i] = (b[i] * weight + c[i] * (256 - weight) + 128) >> 8;
}

LOOP(clamped) {
  for (int i = 0; i < n; i++) { /* { dg-if !+no-narrow dg-loop applied narrow vectorized yes } */
    int sharp = (5 * b[i] - 2 * c[i] - 2 * d[i]) >> 1;
    sharp = sharp < 0 ? 0 : sharp;
    a[i] = sharp > 255 ? 255 : sharp;
  }
}

LOOP(distance) {
  for (int i = 0; i < n; i++) /* { dg-if !+no-narrow dg-loop applied narrow } */
    a[i] = __builtin_abs(b[i] - (signed char)c[i]) > 40 ? d[i] : 0;
}

/* Each needs a seventeenth bit, or the sixteenth without a sign. */
LOOP(shift_needs_high_bits) {
  for (int i = 0; i < n; i++)
    a[i] = (b[i] * c[i] + d[i] * 200) >> 9;
}

LOOP(comparison_needs_high_bits) {
  for (int i = 0; i < n; i++)
    a[i] = b[i] * c[i] > 40000 - d[i] ? b[i] : 7;
}

LOOP(minimum_needs_high_bits) {
  for (int i = 0; i < n; i++) {
    int product = b[i] * c[i], other = d[i] * 100;
    a[i] = product < other ? product : other;
  }
}

LOOP(negative_then_widened) {
  for (int i = 0; i < n; i++)
    a[i] = ((b[i] - c[i]) * 100000 + d[i] * c[i]) >> 20;
}

LOOP(nothing_to_narrow) {
  for (int i = 0; i < n; i++) /* { dg-loop applied !narrow } */
    a[i] = b[i] + c[i];
}
