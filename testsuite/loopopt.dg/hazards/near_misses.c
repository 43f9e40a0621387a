/* Loops that are one step from a border, a selection or a leap, and must keep their results. */
/* { dg-do compare } */
/* { dg-option-sets "" "+no-restructure-heuristics" "-fno-tree-ch +no-restructure-heuristics" } */
#include <fenv.h>
#include "../trial.h"

LOOP(clamped_value_wraps) {
  unsigned start = HIDDEN(-20U);
  for (long i = 0; i < n && n > 20; i++) {
    unsigned at = (unsigned)(i + start);
    a[i] = b[at < 48 ? at : 48] / 3;
  }
}

LOOP(clamped_value_starts_below_zero) {
  unsigned start = HIDDEN(-20U);
  for (long i = 0; i < n; i++) {
    int at = (int)((unsigned)i + start), above = at > 0 ? at : 0;
    a[i] = b[above < n ? above : n] / 3;
  }
}

LOOP(range_check_has_a_huge_limit) {
  unsigned limit = HIDDEN(-5U);
  for (int i = 0; i < n; i++)
    if ((unsigned)(i - 20) < limit)
      a[i] = b[i] / 3;
}

NEST(clamp_is_used_after_its_loop) {
  int most = HIDDEN(m / 2);
  for (int i = 0; i < n && m > 0; i++) {
    int at = 0, j = 0;
    do {
      at = j < most ? j : most;
      a[j * n + i] += b[at];
    } while (++j < m);
    c[i] = d[at];
  }
}

LOOP(two_flags_guard_one_load) {
  int first = HIDDEN(p & 1), second = HIDDEN(p & 2), step = 3;
  const int *volatile hidden = &step, *at = hidden;
  for (int i = 0; i < n; i++) {
    int one = first ? *at : 0;
    a[i] = b[i + one] / 3;
    int two = second ? *at : 1;
    c[i] = d[i + two] / 3;
  }
}

LOOP(selection_leaves_a_last_value) {
  T best = -1, last = 0;
  for (int i = 0; i < n; i++) {
    last = a[i] * 2;
    d[0] = last;
    if (last > best)
      best = last;
  }
  keep(best);
  keep(last);
}

LOOP(loser_sets_the_payload) {
  T best = -1, payload = 0;
  for (int i = 0; i < n; i++) {
    payload = a[i] > best ? b[i] : c[i];
    best = a[i] > best ? a[i] : best;
  }
  keep(best);
  keep(payload);
}

LOOP(loser_may_set_the_payload) {
  T best = -1, payload = 0;
  for (int i = 0; i < n; i++)
    if (a[i] > best)
      best = a[i], payload = b[i];
    else if (c[i] > 0.25F)
      payload = d[i];
  keep(best);
  keep(payload);
}

NEST(record_is_reached_two_ways) {
  int other = HIDDEN(n / 3);
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      T gap = a[2 * j] - a[2 * i];
      a[2 * i + 1] += gap / (gap * gap + 1);
      if (j == other)
        a[2 * j + 1] = gap;
    }
}

NEST(banded_solve) {
  int side = n < m ? n : m, most = HIDDEN(side / 2);
  for (int j = 0; j < side; j++) {
    for (int k = 0; k < (j < most ? j : most); k++)
      a[j] -= a[k] * b[k * side + j];
    a[j] *= b[j * side + j];
  }
}

LOOP(stop_is_seldom_loaded) {
  const T *absent = HIDDEN((const T *)0);
  int i = 0;
  for (; i < n; i++)
    if ((a[i] > 100 ? absent[i] : a[i]) == 9)
      break;
  keep((T)i);
}

LOOP(counted_exit_follows_a_store) {
  for (int i = 0;; i++) {
    a[i] += 1;
    if (i >= n)
      break;
    if (b[i] > 9)
      return;
    c[i] += 2;
  }
}

LOOP(product_overflows_past_the_stop) {
  int i = 0;
  if (overlapping || n < 4)
    return;
  a[HIDDEN(n * 3 / 4 - 1)] = 9;
  a[HIDDEN(n * 3 / 4)] = 3e38F;
  feclearexcept(FE_ALL_EXCEPT);
  while (i < n && a[i] * 4 < 20)
    i++;
  keep((T)(fetestexcept(FE_OVERFLOW) + i));
}
