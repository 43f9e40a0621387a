/* A loop whose index wraps around, or is divided, runs from one wrap to the next. */
/* { dg-do compare } */
/* { dg-option-sets "" "+no-split-wrap" "+no-restructure-heuristics" "-O2 -march=x86-64 -mno-avx +no-restructure-heuristics" } */
/* { dg-if +no-split-wrap dg-json {all(.functions[].loops[].applied[]?; . != "split-wrap")} } */
#define T int
#include "../trial.h"

#define PERIOD (p > 0 && p <= n ? p : 1)

LOOP(repeating_key) {
  int period = HIDDEN(PERIOD);
  for (int i = 0; i < n; i++) /* { dg-if !+no-split-wrap dg-loop applied split-wrap vectorized yes } */
    a[i] ^= b[i % period];
}

LOOP(two_periods) {
  long first = HIDDEN(PERIOD), second = HIDDEN(n / 3 + 1);
  for (long i = 0; i < n; i++) /* { dg-if !+no-split-wrap dg-loop applied split-wrap vectorized yes } */
    a[i] = b[(i + 5) % first] ^ c[i % second];
}

/* A remainder is negative until the dividend is not, and a divisor may be negative too. */
LOOP(signed_operands) {
  int period = HIDDEN(p && p >= -n && p <= n ? p : 1);
  for (int i = 0; i < n; i++) /* { dg-if !+no-split-wrap dg-loop applied split-wrap } */
    a[i] ^= b[n + (i - n / 2) % period];
}

LOOP(backwards) {
  unsigned period = HIDDEN(PERIOD);
  for (int i = n; i > 0; i--) /* { dg-if !+no-split-wrap dg-loop applied split-wrap } */
    a[i] ^= b[(unsigned)i % period];
}

/* The dividend wraps round in its type, where the remainder does not follow. */
LOOP(dividend_wraps) {
  unsigned period = HIDDEN(PERIOD), start = HIDDEN(-20U);
  for (unsigned i = 0; (int)i < n; i++) /* { dg-if !+no-split-wrap dg-loop applied split-wrap } */
    a[i] ^= b[(start + i) % period];
}

/* Not every mask is one less than a power of two. */
LOOP(masked) {
  int mask = HIDDEN(p > 0 && p <= n ? p - (p > 64) : 0);
  for (int i = 0; i < n; i++) /* { dg-if !+no-split-wrap dg-loop applied split-wrap } */
    a[(i + 3) & mask] ^= b[i];
}

LOOP(position_is_reset) {
  int size = HIDDEN(PERIOD), at = HIDDEN(size / 2);
  for (int i = 0; i < n; i++) { /* { dg-if !+no-split-wrap dg-loop applied split-wrap } */
    T old = a[at];
    a[at] = b[i];
    c[i] = old;
    if (++at == size)
      at = 0;
  }
  keep(at);
}

/* It may start beyond the period. */
LOOP(position_is_a_remainder) {
  int size = HIDDEN(PERIOD), at = HIDDEN(n / 2);
  unsigned sum = 0;
  for (int i = 0; i < n; i++) { /* { dg-if !+no-split-wrap dg-loop applied split-wrap } */
    sum += a[at];
    a[at] = b[i];
    at = (at + 1) % size;
  }
  keep(at);
  keep((T)sum);
}

/* One place of the ring is read and another written, at any distance. */
LOOP(delay_line) {
  unsigned mask = HIDDEN(n > 256 ? 255 : n > 32 ? 31
                                                : 0),
           head = HIDDEN(0);
  for (int i = 0; i < n; i++) { /* { dg-if !+no-split-wrap dg-loop applied split-wrap vectorized yes } */
    c[i] = a[(head - p) & mask] ^ 5;
    a[head] = b[i];
    head = (head + 1) & mask;
  }
}

LOOP(flat_index) {
  int width = HIDDEN(PERIOD);
  for (int cell = 0; cell < n; cell++) { /* { dg-if !+no-split-wrap dg-loop applied split-wrap vectorized yes } */
    int row = cell / width, column = cell % width;
    a[cell] = b[row * (width + 1) + column + 1] ^ c[row];
  }
}

NEST(two_counters) {
  int rows = HIDDEN(n / 2 + 1), row = HIDDEN(0), layer = HIDDEN(0);
  for (int step = 0; step < n && p >= m; step++) {
    for (int j = 0; j < m; j++)
      a[row * p + j] ^= b[step * p + j] + layer;
    if (++row >= rows) {
      row = 0;
      layer++;
    }
  }
}

LOOP(period_is_short) {
  for (int i = 0; i < n; i++) /* { dg-loop applied !split-wrap } */
    a[i] ^= b[i % 5];
}

LOOP(reset_comes_soon) {
  for (int i = 0, at = 0; i < n; i++) { /* { dg-loop applied !split-wrap } */
    a[i] ^= b[at];
    if (++at == 3)
      at = 0;
  }
}

LOOP(remainder_is_no_subscript) {
  int period = HIDDEN(PERIOD);
  for (int i = 0; i < n; i++) /* { dg-loop applied !split-wrap } */
    a[i] = i % period;
}

LOOP(period_changes) {
  for (int i = 0; i < n; i++) /* { dg-loop applied !split-wrap } */
    a[i] ^= b[(i + 7) % ((c[i] & 7) + 1)];
}
