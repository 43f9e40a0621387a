/* Indices, bounds and conditions that are affine only as long as nothing wraps round. */
/* { dg-do compare } */
/* { dg-options "-O2 -march=x86-64-v3 +no-restructure-heuristics" } */
/* { dg-stats * restructured >=24 } */
#define T unsigned
#include "../trial.h"

LOOP(byte_subscript_too_high) {
  unsigned char start = HIDDEN(p + 210);
  for (int i = 0; i < n; i++)
    a[(unsigned char)(start + i)] += b[i];
}

LOOP(byte_subscript_too_low) {
  unsigned char start = HIDDEN(p + 30);
  for (int i = 0; i < n; i++)
    a[(unsigned char)(start - i)] += b[i];
}

LOOP(byte_subscript_sure_to_wrap) {
  for (int i = 0; n > 200 && i < 300; i++)
    a[(unsigned char)i] += b[i];
}

LOOP(byte_induction_variable) {
  unsigned char at = HIDDEN(p + 210);
  for (int i = 0; i < n; i++) {
    a[at++] += b[i];
    BAIT(i);
  }
}

LOOP(step_that_grows) {
  for (int i = 0, sum = 0; i < n; i++) {
    a[i] = b[i] + sum;
    sum += i;
  }
}

LOOP(unsigned_sum_in_condition) {
  unsigned start = HIDDEN((unsigned)p);
  for (int i = 0; i < n; i++) {
    if (start + i < 20)
      a[i] += b[i];
    BAIT(i);
  }
}

LOOP(shift_in_condition) {
  for (int i = 0; i < n; i++) {
    if (i << 26 > p)
      a[i] += b[i];
    BAIT(i);
  }
}

LOOP(large_unsigned_constant) {
  unsigned start = HIDDEN((unsigned)p);
  for (int i = 0; i < n; i++) {
    if (start + i < 0xfffffff0U)
      a[i] += b[i];
    BAIT(i);
  }
}

LOOP(negative_made_unsigned) {
  for (int i = 0; i < n; i++) {
    if ((unsigned long)i < (unsigned long)p)
      a[i] += b[i];
    BAIT(i);
  }
}

LOOP(complement_in_condition) {
  unsigned limit = HIDDEN((unsigned)p);
  for (int i = 0; i < n; i++) {
    if (~limit > (unsigned)i)
      a[i] += b[i];
    BAIT(i);
  }
}

LOOP(huge_limit) {
  long limit = HIDDEN(p % 2 ? p : -__LONG_MAX__ - 1);
  for (long i = 0; i < n; i++) {
    if (i < limit)
      a[i] += b[i];
    BAIT(i);
  }
}

LOOP(huge_product) {
  unsigned long x = HIDDEN(p % 2 ? 1UL << 32 : 3), y = HIDDEN(p % 2 ? 1UL << 31 : 5);
  for (long i = 0; i < n; i++) {
    if (i < (long)(x * y))
      a[i] += b[i];
    BAIT(i);
  }
}

LOOP(huge_on_both_sides) {
  unsigned long shift = HIDDEN(p % 2 ? __LONG_MAX__ - 30UL : 0);
  for (long i = 0; i < n; i++) {
    if ((long)(i + shift) < (long)(shift + 20))
      a[i] += b[i];
    BAIT(i);
  }
}

LOOP(step_misses_the_end_at_first) {
  unsigned char end = HIDDEN(p + 60), at = 0;
  for (long i = 0; n > 0 && at != end; at += 3, i++)
    BAIT(i);
}

LOOP(byte_counter_passes_zero) {
  unsigned char at = HIDDEN(p + 230), end = HIDDEN(n + 200);
  for (long i = 0; n > 0 && at != end; at++, i++)
    BAIT(i);
}

LOOP(bound_wraps) {
  unsigned short end = HIDDEN(p + 0xffe0), at = 0;
  for (int i = 0; n > 0 && p < 50 && (at += 1024) < (unsigned short)(end - 0x8000); i++)
    BAIT(i);
}

LOOP(runs_once_whatever_the_bound) {
  int i = 0;
  do
    BAIT(i);
  while (++i < p);
}

LOOP(step_is_a_parameter) {
  int i = 0, at = 0, end = p > 0 ? n : p - 1;
  do {
    BAIT(i);
    i++;
  } while ((at += p) < end);
}

LOOP(lagging_subscript_wraps) {
  int last = 0;
  for (int i = 0; i < n; i++) {
    a[i] += b[last];
    last = (signed char)(i + p + 100) + 128;
  }
}

LOOP(unsigned_sum_on_the_right) {
  unsigned start = HIDDEN((unsigned)p), limit = HIDDEN(20U);
  for (int i = 0; i < n; i++) {
    if (limit > start + i)
      a[i] += b[i];
    BAIT(i);
  }
}

LOOP(huge_unsigned_parameter) {
  unsigned long limit = HIDDEN((unsigned long)p);
  for (int i = 0; i < n; i++) {
    if ((unsigned long)i < limit)
      a[i] += b[i];
    BAIT(i);
  }
}

LOOP(subscripts_that_wrap_at_different_times) {
  unsigned char start = HIDDEN(p + 180);
  for (int i = 0; i < n; i++) {
    a[i] = b[(unsigned char)(start + i)];
    c[i] = b[(unsigned char)(start + i + 20)];
    BAIT(i);
  }
}

LOOP(counter_wraps_before_its_limit) {
  unsigned char at = HIDDEN(p + 200) | 1, end = HIDDEN(253);
  for (long i = 0; n > 0 && at < end; at += 10, i++)
    BAIT(i);
}

NEST(inner_counter_starts_from_a_wrapped_value) {
  unsigned char start = HIDDEN(p + 230);
  for (int j = 0; j < m; j++) {
    T value = (unsigned char)(start + j);
    for (int i = 0; i < n; i++)
      a[i * m + j] = value++;
  }
}

NEST(inner_loop_runs_once_whatever_the_bound) {
  for (int j = 0; j < m; j++) {
    int i = 0;
    do
      a[j] = a[j] * 3 + b[i * m + j];
    while (++i < j + p - m);
  }
}

NEST(rows_shorter_than_the_loop) {
  for (int j = 0; j < m; j++)
    for (int i = 0; i < n; i++)
      a[i * p + j] = a[i * p + j] * 3 + b[j];
}

NEST(stride_of_either_sign) {
  int stride = HIDDEN(-p);
  for (int j = 0; j < m; j++)
    for (int i = 0; i < n; i++)
      b[j] += c[i * stride + j] * 3;
}

NEST(inner_loop_may_be_empty) {
  for (int j = 0; j < m; j++) {
    a[j] += 1;
    for (int i = 0; i < n; i++)
      a[j] += b[i * p + j];
    c[j] = a[j];
  }
}
