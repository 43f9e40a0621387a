/* Elements that are not consecutive.  Nothing is read beyond the first or the last, and nothing is
   stored between them. */
/* { dg-do compare } */
/* { dg-options "-O2 +no-restructure-heuristics +count-versions +no-forward" } */
/* { dg-require avx2 } */
/* { dg-option-sets "-msse2 +no-distribute" -msse4.2 -mavx "-mavx2 +no-distribute +no-unswitch +no-split-range" } */
/* { dg-json {[.functions[] | select(any(.loops[].applied[]; . == "widen"))] | length >= 54} } */
#include "lanes.h"

#define WALK(name, T, a_step, a_width, b_step, b_width, ...)      \
  SPACED(name##_##T, T, a_step, a_width, T, b_step, b_width, T) { \
    for (int i = 0; i < n; i++) {                                 \
      UNUSED int back = n - 1 - i;                                \
      __VA_ARGS__;                                                \
    }                                                             \
  }
#define WORK(x) ((x) / 3 + c[i] / 5)
#define WALKS(T)                                                                                                    \
  WALK(load_reversed, T, 1, 1, 1, 1, a[i] = WORK(b[back]))                                                          \
  WALK(store_reversed, T, 1, 1, 1, 1, a[back] = WORK(b[i]))                                                         \
  WALK(one_of_two, T, 1, 1, 2, 1, a[i] = WORK(b[2 * i]))                                                            \
  WALK(two_of_three_reversed, T, 1, 1, 3, 2, a[i] = WORK(b[3 * back] - b[3 * back + 1]))                            \
  WALK(ends_of_four, T, 1, 1, 4, 4, a[i] = WORK(b[4 * i] - b[4 * i + 3]))                                           \
  WALK(three_of_four, T, 1, 1, 4, 3, a[i] = WORK(b[4 * i] - b[4 * i + 1]) + b[4 * i + 2])                           \
  WALK(all_of_four, T, 1, 1, 4, 4, const T *x = b + 4 * i; a[i] = WORK(x[0] - x[1]) + x[2] / 7 - x[3])              \
  WALK(store_fours, T, 4, 4, 1, 1, T *x = a + 4 * i; x[2] = WORK(b[i]); x[0] = b[i] / 7; x[1] = c[i] / 9; x[3] = 5) \
  WALK(store_triples, T, 3, 3, 1, 1, a[3 * i + 2] = WORK(b[i]); a[3 * i] = b[i] / 7; a[3 * i + 1] = c[i] / 9)

WALKS(u8)
WALKS(i16)
WALKS(f32)
WALKS(f64)

WALK(swap_pairs, f32, 2, 2, 2, 2, a[2 * i] = WORK(b[2 * i + 1]); a[2 * i + 1] = b[2 * i] / 7)
WALK(store_pairs_reversed, f32, 2, 2, 1, 1, a[2 * back] = WORK(b[i]); a[2 * back + 1] = b[i] / 7)
WALK(store_two_of_three, f32, 3, 2, 1, 1, a[3 * i] = WORK(b[i]); a[3 * i + 1] = b[i] / 7)
WALK(store_half_a_pair_if, f32, 2, 2, 1, 1, a[2 * i] = WORK(b[i]) / 9; if (c[i] > 0) a[2 * i + 1] = 7)
WALK(store_pairs_then_overwrite, f32, 2, 3, 1, 1, a[2 * i + 2] = b[i] / 9; a[2 * i] = WORK(b[i]); a[2 * i + 1] = b[i] / 7)
WALK(store_pairs_then_load, f32, 2, 4, 1, 1, a[2 * i + 2] = WORK(b[i]); a[2 * i + 3] = b[i] / 7; a[2 * i + 1] += a[2 * i] / 3)
WALK(store_pairs_then_copy, f32, 3, 7, 1, 1, a[2 * i + 4] = WORK(b[i]); a[2 * i + 5] = b[i] / 7; a[2 * n + 4 + i] = a[2 * i] / 3)
WALK(store_between_loads, f32, 2, 6, 1, 1, a[2 * i + 5] = WORK(a[2 * i]); a[2 * i] = a[2 * i + 1] / 3)
WALK(store_reversed_if, f32, 1, 1, 1, 1, f32 x = WORK(b[i]) / 7; if (c[i] > 0) a[back] = x)
WALK(load_reversed_if, f32, 1, 1, 1, 1, a[i] = WORK(c[i] > 0 ? b[back] : 1) / (a[i] * a[i] + 1))
WALK(store_all_or_none, f32, 2, 1, 1, 1, f32 x = WORK(b[i]) / 7; if (n & 1) a[2 * i] = x)
WALK(far_apart, f32, 1, 1, 19, 1, a[i] = WORK(b[19 * i]) / 7)
WALK(run_time_stride, f32, 1, 1, 3, 1, a[i] = WORK(b[n % 4 * i]) / 7)
WALK(transposed, f32, 1, 1, 11, 8, const f32 *x = b + 11 * i; a[i] = WORK(x[0] - x[1] * x[2] + x[3] / 3 - x[4] * x[5] + x[6] / 7 - x[7]))
WALK(transposed, f64, 1, 1, 11, 4, const f64 *x = b + 11 * i; a[i] = WORK(x[0] - x[1] * x[2] + x[3] / 3))
WALK(too_few_to_transpose, f32, 1, 1, 11, 3, const f32 *x = b + 11 * i; a[i] = WORK(x[0] - x[1] * x[2]) / 7)

/* The neighbour of the last element is not there. */
WALK(neighbour_if, f32, 1, 1, 2, 1, a[i] = WORK(b[2 * i]) / 7; if (c[i] > 999) a[i] = b[2 * i + 1])

SPACED(gathered, f32, 1, 1, f32, 0, 256, u8) {
  for (int i = 0; i < n; i++)
    a[i] = b[c[i]] / 3 / (a[i] * a[i] + 1);
}

/* Where the condition is false, the subscript is far outside. */
SPACED(gathered_if, f32, 1, 1, f32, 0, 256, i16) {
  for (int i = 0; i < n; i++)
    a[i] = (c[i] >= 0 ? b[c[i] >> 7] : 1) / 3 / (a[i] * a[i] + 1);
}

/* Of iterations with one subscript, the last one's value stays.  Only distribution gives vectors. */
SPACED(scattered, f32, 0, 8, f32, 1, 1, u8) {
  for (int i = 0; i < n; i++)
    a[c[i] & 7] = b[i] / 3 / (b[i] * b[i] + 1);
}

SPACED(stored_in_one_place, f32, 1, 2, f32, 1, 1, f32) {
  for (int i = 0; i < n; i++)
    a[n] = a[i] = WORK(b[i]);
}
