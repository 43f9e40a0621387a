/* Each of these looks like a reduction, and would go wrong with a partial result in each lane.
   It gets vectors only from another transformation, such as a loop of their own for its terms. */
/* { dg-do compare } */
/* { dg-options "-O2 -march=x86-64-v3 +no-restructure-heuristics" } */
/* { dg-option-sets "" "+no-distribute +no-extremum +no-scan" } */
/* { dg-if !+no-distribute dg-json {[.functions[] | select(any(.loops[].applied[]; . == "widen"))] | length >= 15} } */
/* { dg-if +no-distribute dg-json {[.functions[] | select(any(.loops[].applied[]; . == "widen"))] | length == 0} } */
#include "reduce.h"

/* Enough work to make vectors the better plan. */
#define TERM (b[i] / 7 * c[i] / 11 * b[i] / 13)

REDUCE(subtracted_from_the_term, u32, u32, u32, s = TERM - s)
REDUCE(two_operators, u32, u32, u32, s = (s + TERM) ^ c[i])
REDUCE(added_to_itself, u32, u32, u32, u32 t = s + TERM; s = t + (s - c[i]))
REDUCE(squared, u32, u32, u32, u32 t = s * (TERM | 1); s = t * s)
REDUCE(scaled, u32, u32, u32, s = s * 3 + TERM)
REDUCE(shifted, u32, u32, u32, s = (s >> 1) + TERM)
REDUCE(narrowed_on_the_way, u32, u32, u32, s = (i16)s + TERM)
REDUCE(compared_in_another_sign, u32, u32, u32, i32 x = TERM; s = MAX((i32)s, x))
REDUCE(compared_in_a_wider_type, u8, u32, u32, u32 x = TERM & 1023; s = MAX((u32)s, x))
REDUCE(sometimes_reset, u32, u32, u32, u32 x = TERM; s = c[i] & 4 ? s + x : x)
REDUCE(decides_its_own_terms, u32, u32, u32, u32 x = TERM; s += s & 4 ? x : 1)
REDUCE(least_then_greatest, u32, u32, u32, u32 x = TERM; s = MIN(s, x); s = MAX(s, c[i] >> 4))
REDUCE(last_chosen, u32, u32, u32, u32 x = TERM; s = c[i] & 4 ? x : s)
REDUCE(rounded_sum, f32, f32, f32, s += TERM)
REDUCE(rounded_product, f64, f64, f64, s *= 1 + TERM / 9999)
REDUCE(through_a_real, i32, f32, f32, s = (s >> 9) + b[i] / 1e9F / 3)
REDUCE(sign_of_the_greatest_zero, f32, f32, f32, f32 x = TERM * 0; s = MAX(s, x))

SPACED(running_sum_is_used, u32, 1, 2, u32, 1, 1, u32) {
  for (int i = 0; i < n; i++) {
    a[0] += TERM;
    a[i + 1] = a[0];
  }
}

SPACED(sum_is_among_its_terms, u32, 1, 1, u32, 1, 1, u32) {
  for (int i = 0; i < n; i++)
    a[n / 2] += a[i] + TERM;
}

SPACED(sum_is_its_first_term, u32, 1, 1, u32, 1, 1, u32) {
  for (int i = 0; i < n; i++)
    a[0] += a[i] + TERM;
}

SPACED(place_is_read_first, u32, 1, 1, u32, 1, 1, u32) {
  for (int i = 0; i < n; i++)
    a[0] = a[i] + TERM;
}

SPACED(place_moves, u32, 1, 3, u32, 1, 1, u32) {
  for (int i = 0; i < n; i++)
    a[i + 2] += a[i] + TERM;
}

SPACED(stored_only_sometimes, u32, 0, 1, u32, 1, 1, u32) {
  for (int i = 0; i < n; i++) {
    u32 x = TERM;
    if (c[i] & 4)
      *a = x;
  }
}
