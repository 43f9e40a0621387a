/* Products in 64 bits of words that are widened alike, and of those that are not. */
/* { dg-do compare } */
/* { dg-options "-O2 +no-restructure-heuristics +count-versions" } */
/* { dg-require avx2 } */
/* { dg-option-sets -msse2 -msse4.2 -mavx2 } */
/* { dg-stats * restructured 6 } */
/* { dg-if -mavx2 dg-scan *.s {^signed_high\.loopopt\.\d+:\n(?:(?!\t\.size).*\n)*?\tvpmuldq} } */
#include "lanes.h"

EACH(signed_high, i32, i32, i32, a[i] = (i64)b[i] * c[i] >> 31)
EACH(unsigned_whole, u64, u32, u32, a[i] = (u64)b[i] * c[i])
EACH(signed_as_unsigned, u64, i32, i32, a[i] = (u64)b[i] * (u64)c[i])
EACH(of_either_sign, i64, i32, u32, a[i] = (i64)b[i] * c[i])
EACH(square, i64, i32, i32, a[i] = (i64)b[i] * b[i] + c[i])
EACH(of_halves, i64, i16, u16, a[i] = (i64)b[i] * c[i])
