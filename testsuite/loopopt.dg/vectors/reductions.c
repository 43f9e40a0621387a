/* Each lane keeps a partial result, where the order of the terms cannot matter. */
/* { dg-do compare } */
/* { dg-options "-O2 +no-restructure-heuristics +count-versions" } */
/* { dg-require avx2 } */
/* { dg-option-sets -msse2 -msse4.2 -mavx -mavx2 } */
/* { dg-json {[.functions[] | select(any(.loops[].applied[]; . == "widen"))] | length == 19} } */
/* { dg-scan *.s {pminsw} } */
#include "reduce.h"

REDUCE(sum, u32, u32, u32, s += b[i] ^ c[i])
REDUCE(difference, u64, u64, u64, s -= b[i] ^ c[i])
REDUCE(product, u16, u16, u8, s *= b[i] | 1U)
REDUCE(all_bits, u32, u32, u32, s &= b[i] | c[i] | 0x7f7f7f70)
REDUCE(any_bits, u16, u16, u16, s |= b[i] & c[i] & 0x8111)
REDUCE(odd_bits, u8, u8, u8, s ^= b[i] + c[i])
REDUCE(least, i16, i16, i16, i16 x = b[i] ^ c[i]; s = MIN(s, x))
REDUCE(least_unsigned, u8, u8, u8, u8 x = b[i] + c[i]; s = MIN(s, x))
REDUCE(greatest, i32, i32, i32, s = MAX(s, b[i] ^ c[i]))
REDUCE(greatest_unsigned, u32, u32, u32, s = MAX(s, b[i] ^ c[i]))
REDUCE(sum_of_narrower, u64, i8, u16, s += b[i] * c[i])
REDUCE(sum_through_int, i8, i8, i8, s += b[i] * c[i])
REDUCE(sum_of_wider, u16, u32, u32, s += b[i] >> 9)
REDUCE(sum_if, u32, u32, i8, u32 x = b[i]; if (c[i] > 0) s += x)
REDUCE(sum_either_way, u32, u32, i32, u32 x = b[i]; s = c[i] > 0 ? s + x : s - 3)
REDUCE(count, u32, f32, f32, s += b[i] > c[i])
REDUCE(greatest_if, i16, i16, i16, i16 x = b[i]; if (c[i] > 0) s = MAX(s, x))

/* The lanes' sums overflow, though no sum of the source does. */
SPACED(cancelling, i32, 0, 1, i32, 1, 1, u8) {
  int s = 0;
  for (int i = 0; i < n; i++)
    s += (i & 1 ? -2000000000 : 2000000000) + (b[i] >> 20);
  *a = s;
}

SPACED(in_memory, u32, 0, 2, u32, 1, 1, u32) {
  for (int i = 0; i < n; i++) {
    a[0] += b[i];
    a[1] ^= c[i];
  }
}
