/* Where the user allows it, reals are reduced in lanes too, and in several vectors at once.  The
   data are such that every order gives the same result. */
/* { dg-do compare } */
/* { dg-options "-O2 +no-restructure-heuristics +count-versions -ffast-math" } */
/* { dg-require avx2 } */
/* { dg-option-sets -msse2 -msse4.2 -mavx -mavx2 } */
/* { dg-json {[.functions[] | select(any(.loops[].applied[]; . == "widen"))] | length == 6} } */
#define EXACT
#include "reduce.h"

REDUCE(dot, f32, f32, f32, s += b[i] * c[i])
REDUCE(dot_in_doubles, f64, f32, i8, s -= b[i] * c[i])
REDUCE(product_of_twos, f64, f64, f64, s *= b[i] > c[i] ? 2 : 0.5)
REDUCE(least_real, f32, f32, f32, s = MIN(s, b[i] * 16 + c[i] + 0.5F))
REDUCE(greatest_real, f64, f64, f64, s = MAX(s, b[i] * 16 + c[i] + 0.5))
REDUCE(real_sum_if, f32, f32, f32, f32 x = b[i]; if (c[i] > 0) s += x)
