/* Every type is converted to every other, through as many vectors as that takes. */
/* { dg-do compare } */
/* { dg-options "-O2 +no-restructure-heuristics +count-versions -fno-tree-loop-distribute-patterns" } */
/* { dg-require avx2 } */
/* { dg-option-sets -msse2 -msse4.2 -mavx -mavx2 } */
/* { dg-json {[.functions[] | select(any(.loops[].applied[]; . == "widen"))] | length == 105} } */
/* { dg-scan *.s {cvtdq2pd} } */
/* { dg-scan *.s {cvtpd2ps} } */
#include "lanes.h"

#define PAIR(FROM, TO) EACH(FROM##_to_##TO, TO, FROM, u8, a[i] = (TO)b[i])
#define TO_ALL(FROM) \
  PAIR(FROM, i8)     \
  PAIR(FROM, u8)     \
  PAIR(FROM, i16)    \
  PAIR(FROM, u16)    \
  PAIR(FROM, i32)    \
  PAIR(FROM, u32)    \
  PAIR(FROM, i64)    \
  PAIR(FROM, u64)    \
  PAIR(FROM, f32)    \
  PAIR(FROM, f64)

TO_ALL(i8)
TO_ALL(u8)
TO_ALL(i16)
TO_ALL(u16)
TO_ALL(i32)
TO_ALL(u32)
TO_ALL(i64)
TO_ALL(u64)
TO_ALL(f32)
TO_ALL(f64)

/* These have no vector form, and go one lane at a time within a loop that gains elsewhere. */
EACH(from_unsigned_in_vectors, f32, u32, f32, a[i] = (f32)b[i] / (c[i] * c[i] + 1) / (a[i] * a[i] + 1))
EACH(from_long_in_vectors, f32, i64, f32, a[i] = (f32)b[i] / (c[i] * c[i] + 1) / (a[i] * a[i] + 1))
EACH(to_unsigned_in_vectors, u32, f32, f32, a[i] = (u32)(b[i] / (1 + c[i] / 1e12F) / 1.01F))

EACH(sign_changes_on_the_way, i64, i8, u16, a[i] = (i64)(u16)b[i] + (i16)c[i])
EACH(rounded_on_the_way, f64, f64, f32, a[i] = (f32)b[i] * c[i])
