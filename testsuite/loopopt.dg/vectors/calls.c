/* What has no vector form is done one lane at a time, and a call only in the lanes that make it. */
/* { dg-do compare } */
/* { dg-options "-O2 +no-restructure-heuristics +count-versions -fno-math-errno" } */
/* { dg-option-sets -msse2 -mavx2 } */
/* { dg-json {[.functions[] | select(any(.loops[].applied[]; . == "widen"))] | length == 6} } */
#include <math.h>

#include "lanes.h"

__attribute__((const, noipa)) static int share(int x) {
  if (x <= 0)
    __builtin_trap();
  return 1000000 / x;
}

EACH(of_the_library, f32, f32, f32, a[i] = cbrtf(b[i]) / 3 + c[i] / 7)
EACH(rounding, f64, f64, f64, a[i] = floor(b[i] / 3) + c[i] / 7)
EACH(counting_bits, u32, u32, u32, a[i] = __builtin_popcount(b[i] / 3) + c[i] / 7)
EACH(under_a_condition, i32, i32, i32, a[i] = (c[i] > 0 ? share(c[i]) : 1) + b[i] / 7)
EACH(through_a_long_double, f64, f64, f64, a[i] = (f64)(b[i] / 3 * 1.1L) + c[i] / 7)
EACH(through_a_wide_integer, u64, u64, u64, a[i] ^= (u64)((unsigned __int128)b[i] * c[i] >> 64))
