/* Bounds, steps and conditions that hold only if the run-time test says so. */
/* { dg-do compare } */
/* { dg-options "-O2 -march=x86-64-v3 +no-restructure-heuristics" } */
/* { dg-stats * restructured >=16 } */
/* { dg-stats byte_counter restructured 1 } */
#define T unsigned
#include "../trial.h"

#define WITH(name, before, statements) \
  LOOP(name) {                         \
    before;                            \
    for (int i = 0; i < n; i++) {      \
      statements;                      \
      BAIT(i);                         \
    }                                  \
  }

WITH(negative_sum_made_unsigned, unsigned long limit = HIDDEN(1UL << 20), if ((unsigned long)(i + p) < limit) a[i] += b[i])
WITH(truncated_index, signed char limit = HIDDEN((signed char)p), if ((signed char)i < limit) a[i] += b[i])
WITH(wrapping_limit, unsigned limit = HIDDEN((unsigned)p) + HIDDEN(30U), if ((unsigned)i < limit) a[i] += b[i])
WITH(byte_counter, unsigned char at = HIDDEN((unsigned char)p); unsigned char limit = HIDDEN((unsigned char)99), if (at++ < limit) a[i] += b[i])
WITH(step_through_a_byte, long at = p + 80, a[i] += at; at = (signed char)(at + 1))
WITH(last_element, T last = HIDDEN(1U), a[i] = last; last = b[i])
WITH(distance_between_arrays, long limit = HIDDEN(12L), if ((char *)(c + i) - (char *)d > limit) a[i] += b[i])
WITH(
    subscript_chosen_by_data, , long at = i; if (c[i] & 1) { at = i + 2L; d[i] = 1; } a[i] = b[at])
WITH(
    array_chosen_by_data, , const T *from = b; if (c[i] & 1) { from = c; d[i] = 1; } a[i] = from[i])

static T first[2052], second[2052];
static const int zero;

WITH(array_changes_after_one_iteration, T *to = first; const T *from = HIDDEN(&second[0]), to[i] = b[i]; a[i] = from[i + 1]; to = second)

LOOP(byte_subscript_sure_to_wrap) {
  for (int i = 0; n > 200 && i < 300; i++) {
    a[(unsigned char)i] += b[i];
    BAIT(i);
  }
}

LOOP(bound_overwritten_through_indices) {
  *HIDDEN(c) = n > 0 ? n : 0;
  for (T i = 0; i < *c; i++) {
    a[b[i] & 7] = i & 31;
    BAIT(i);
  }
}

LOOP(end_is_a_sum_of_bytes) {
  unsigned char at = 0, end = HIDDEN((unsigned char)(p + 200)) + HIDDEN((unsigned char)100);
  for (long i = 0; n > 0 && at != end; at++, i++)
    BAIT(i);
}

LOOP(runs_once_whatever_the_bound_in_memory) {
  *HIDDEN(c) = p;
  int i = 0;
  do
    BAIT(i);
  while (++i < (int)*c);
}

LOOP(guard_on_a_bound_in_memory) {
  const int *shift = HIDDEN(p > 0 ? &zero : NULL);
  *HIDDEN(c) = p + n;
  long i = 0, end;
  do {
    end = (int)*c - (long)n;
    if (2 * i < i + end)
      bait[1][i] += bait[0][i + 1] + b[i + *shift];
    bait[0][i + 2] += 3;
  } while (++i < end);
}

LOOP(step_is_a_parameter) {
  long step = HIDDEN(p + 1L) + HIDDEN(-1L), at = 0, end = HIDDEN(p > 0 ? n : p - 1L);
  long i = 0;
  do {
    BAIT(i);
    i++;
  } while ((at += step) < end);
}

NEST(inner_loop_under_a_threshold) {
  for (int j = 0; n > 16 && j < m; j++) {
    c[j] += 1;
    if (p > 5)
      for (int i = 0; i < 17; i++)
        a[i * m + j] += b[j];
  }
}

NEST(index_left_after_wrapping) {
  unsigned char start = HIDDEN(p + 230);
  for (int j = 0; j < m; j++) {
    long at = (unsigned char)(start + j), i = 0;
    for (; i < n; i++)
      a[i * m + j] += b[j];
    c[j] = n > 0 ? at + i : 0;
  }
}

NEST(offset_of_a_loop_that_does_not_run) {
  const int *offset = HIDDEN(p < n ? &zero : NULL);
  for (long j = 0; j < m; j++) {
    a[j] = 1;
    for (long i = p; i < n; i++)
      a[j] += b[i * 16 + j + *offset];
  }
}

/* Together, the loops up from `p` and up from `m` run only if the two are equal. */
NEST(second_loop_does_not_run) {
  for (int j = 0; j < 16; j++) {
    if (p == m)
      c[j] = 1;
    for (int i = p; i <= m; i++)
      b[(i - p) * 16 + j] += 1;
    if (n > 0)
      for (int i = 0; i < n; i++)
        a[i * 16 + j] += 1;
    else
      for (int i = m; i <= p; i++)
        d[(i - m) * 16 + j] += 1;
  }
}
