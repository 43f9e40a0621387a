/* Shifts, and the other integer operations that few targets have at every size. */
/* { dg-do compare } */
/* { dg-options "-O2 +no-restructure-heuristics +count-versions" } */
/* { dg-require avx2 } */
/* { dg-option-sets -msse2 -msse4.2 -mavx -mavx2 } */
/* { dg-json {[.functions[] | select(any(.loops[].applied[]; . == "widen"))] | length == 31} } */
/* { dg-if -mavx2 dg-scan *.s {vpsravd} } */
/* { dg-if -mavx2 dg-scan *.s {vpsllq\s+\$19, %ymm} } */
#include "lanes.h"

#define LAST_BIT(T) (8 * (int)sizeof(T) - 1)
#define SHIFTS(S, U)                                                                                              \
  EACH(by_constants_##U, U, S, U, a[i] = (a[i] << 3) ^ (U)(b[i] >> 5) ^ (c[i] >> 2))                              \
  EACH(by_one_amount_##U, U, S, U, int k = n & LAST_BIT(U); a[i] = (a[i] << k) ^ (U)(b[i] >> k) ^ (c[i] >> k))    \
  EACH(by_each_lane_##U, U, S, u8, int k = c[i] & LAST_BIT(U); a[i] = (a[i] << k) ^ (U)(b[i] >> k) ^ (a[i] >> k)) \
  EACH(by_divisors_##U, U, S, U, a[i] = (U)(b[i] / 7) + c[i] % 10 + (U)(b[i] % 8))

SHIFTS(i8, u8)
SHIFTS(i16, u16)
SHIFTS(i32, u32)
SHIFTS(i64, u64)

EACH(by_wider_lanes, u32, u32, u64, a[i] = b[i] >> (c[i] & 31))
EACH(one_bit, u32, u32, u32, a[i] ^= 1U << (c[i] & 31))
EACH(rotation, u32, u32, u32, a[i] += (b[i] << 7 | b[i] >> 25) ^ c[i])
EACH(rotation_of_bytes, u8, u8, u8, a[i] += (u8)(b[i] << 3 | b[i] >> 5) ^ c[i])
EACH(rotation_of_shorts, u16, u16, u16, a[i] += (u16)(b[i] >> 3 | b[i] << 13) ^ c[i])
EACH(rotation_of_longs, u64, u64, u64, a[i] += (b[i] << 19 | b[i] >> 45) ^ c[i])
EACH(rotation_by_each_lane, u32, u32, u32, a[i] += b[i] << (c[i] & 31) | b[i] >> (-c[i] & 31))
EACH(swapped_shorts, u16, u16, u16, a[i] += __builtin_bswap16(b[i]) ^ c[i])
EACH(swapped_words, u32, i32, u32, a[i] += c[i] & 1 ? __builtin_bswap32(b[i]) : 7)
EACH(swapped_longs, u64, u64, u64, a[i] += __builtin_bswap64(b[i]) ^ c[i])
EACH(high_product, i16, i16, i16, a[i] = b[i] * c[i] >> 16)
EACH(average, u8, u8, u8, a[i] = (b[i] + c[i] + 1) >> 1)
EACH(distance, u8, u8, u8, a[i] = abs(b[i] - c[i]))
EACH(indices_both_ways, u32, u32, u32, a[i] = (b[i] ^ i) + (c[i] ^ (n - i)))
EACH(of_the_index, u8, u8, u8, a[i] += i * 3 >> 1)
