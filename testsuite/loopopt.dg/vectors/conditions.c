/* A condition on elements of one size chooses among, loads or stores those of another. */
/* { dg-do compare } */
/* { dg-options "-O2 +no-restructure-heuristics +count-versions +no-split-range" } */
/* { dg-require avx2 } */
/* { dg-option-sets -msse2 -msse4.2 -mavx -mavx2 "-mavx2 +no-unswitch" } */
/* { dg-json {[.functions[] | select(any(.loops[].applied[]; . == "widen"))] | length == 34} } */
/* { dg-if -mavx2 dg-scan *.s {vp?maskmov} } */
#include "lanes.h"

#define SIZES(A, C)                                                                 \
  EACH(choose_##A##_by_##C, A, A, C, A x = a[i], y = b[i]; a[i] = c[i] > 0 ? x : y) \
  EACH(store_##A##_by_##C, A, A, C, if (c[i] > 0) a[i] = b[i] / 3)

SIZES(u8, i16)
SIZES(u8, f64)
SIZES(i16, f32)
SIZES(i32, i8)
SIZES(f32, f64)
SIZES(f32, u16)
SIZES(f64, i8)
SIZES(f64, f32)
SIZES(u64, u32)
SIZES(f32, i64)

EACH(both, f32, f64, i8, a[i] = (b[i] > 3) & (c[i] > 0) ? a[i] : 7)
EACH(either, i16, f32, u8, a[i] = (b[i] > 3) | (c[i] > 99) ? a[i] : 7)
EACH(agree, i32, f64, i16, a[i] ^= (b[i] > 3) == (c[i] > 0))
EACH(differ, u8, f32, i16, a[i] += (b[i] > 3) != (c[i] > 0))
EACH(nested, f32, f64, i32, if (c[i] > 0 && b[i] < 9) a[i] /= 3)
EACH(by_the_index, f64, f64, u8, a[i] = 3 * i > n ? a[i] / 3 : b[i] / 7)
EACH(one_load_for_any_lane, u8, u8, f64, a[i] = (c[i] > 200 ? b[0] : 1) + a[i] / 3)
EACH(for_all_lanes, f32, f32, u8, if (c[0] & 1) a[i] = b[i] / 3)

EACH(truth_is_stored, truth, f32, i16, a[i] = b[i] > c[i])
EACH(truth_of_a_number, truth, i32, u8, a[i] = b[i] & 256)
EACH(truth_is_loaded, f32, f32, truth, f32 x = a[i], y = b[i]; a[i] = c[i] ? x : y)
EACH(truth_guards, f64, f64, truth, if (c[i]) a[i] = b[i] / 3)
EACH(truth_is_a_number, u16, truth, truth, a[i] += b[i] + 2 * c[i])
EACH(truths_are_combined, truth, truth, truth, a[i] = (a[i] & !b[i]) ^ c[i])
