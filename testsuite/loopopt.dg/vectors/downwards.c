/* A loop that runs downwards needs no shuffle, unless something in it runs upwards. */
/* { dg-do compare } */
/* { dg-options "-O2 +no-restructure-heuristics +count-versions" } */
/* { dg-require avx2 } */
/* { dg-option-sets -msse2 -mavx2 } */
/* { dg-stats * restructured 4 } */
/* { dg-if -mavx2 dg-scan-not *.s {^all_down\.loopopt\.\d+:\n(?:(?!\t\.size).*\n)*?\tvperm} } */
/* { dg-if -mavx2 dg-scan *.s {^one_up\.loopopt\.\d+:\n(?:(?!\t\.size).*\n)*?\tvperm} } */
#include "lanes.h"

EACH(all_down, f32, f32, f32, a[n - 1 - i] = (b[n - 1 - i] - 3) * c[n - 1 - i])
EACH(one_up, f32, f32, f32, a[n - 1 - i] = b[n - 1 - i] - c[i])
EACH(with_the_index, u32, u32, u32, a[n - 1 - i] = b[n - 1 - i] - i)
EACH(widened, f64, f32, f64, a[n - 1 - i] = b[n - 1 - i] + c[n - 1 - i])
