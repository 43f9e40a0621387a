/* A switch, and GCC's bit test for a chain of ||, become comparisons. */
/* { dg-do compare } */
/* { dg-option-sets "+count-versions" "+no-widen" "-O2 -march=x86-64 -mno-avx +no-restructure-heuristics" } */
#define T signed char
#include "../trial.h"

LOOP(cases_and_ranges) {
  for (int i = 0; i < n; i++) { /* { dg-if !+no-* dg-loop vectorized yes } */
    T x = b[i], y = c[i];
    switch (x) {
    case -40 ... - 20:
    case 7:
      y += x;
      break;
    case 0:
    case 1:
    case 30:
      y ^= 5;
      /* fall through */
    case 12:
      y -= x;
      break;
    case 20 ... 25:
      break;
    default:
      y &= x;
    }
    a[i] = y;
  }
}

/* No byte is 200 or -200, and 216 is not -40. */
LOOP(cases_beyond_the_narrow_type) {
  for (int i = 0; i < n; i++) {
    T y = c[i];
    switch (b[i] + 3) {
    case 219:
    case -200:
    case 5:
      y += b[i];
      break;
    case 9:
    case -30:
      y ^= b[i];
      break;
    case 14:
      y |= b[i];
    }
    a[i] = y;
    BAIT(i);
  }
}

LOOP(unsigned_view) {
  for (int i = 0; i < n; i++) {
    T y = c[i];
    switch ((unsigned char)b[i]) {
    case 10 ... 230:
      y += b[i];
      break;
    case 250:
      y ^= b[i];
      break;
    case 3:
      y |= b[i];
    }
    a[i] = y;
    BAIT(i);
  }
}

LOOP(on_the_counter) {
  for (int i = 0; i < n; i++) {
    T y = c[i];
    switch (i) {
    case 0:
    case 17 ... 20:
      y += b[i];
      break;
    case 2:
      y ^= b[i];
      break;
    case 33:
      y |= b[i];
    }
    a[i] = y;
    BAIT(i);
  }
}

LOOP(chain_of_characters) {
  for (int i = 0; i < n; i++) { /* { dg-if {!+no-* !gcc>=13} dg-loop vectorized yes } */
    T x = b[i], y = c[i];
    a[i] = x == ' ' || x == '\t' || x == '\n' || x == '(' || x == '%' ? y : x;
  }
}

LOOP(written_masks) {
  for (int i = 0; i < n; i++) {
    int x = b[i] & 63;
    a[i] = (T)((0x8000100200000e01ULL >> x & 1) + ((1ULL << x & 0xf00000f0ULL) ? 0 : 2));
    BAIT(i);
  }
}

LOOP(illegal_index_is_carried) {
  for (int i = 1; i < n; i++) /* { dg-if !+no-* dg-loop reason switch vectorized no } */
    switch (a[i - 1]) {
    case 1 ... 9:
      a[i] += b[i];
      break;
    case 12:
      a[i] ^= c[i];
      break;
    case 15:
      a[i] *= 3;
      break;
    case 19:
      a[i] -= d[i];
    }
}

#define CASE(k)            \
  case k:                  \
    y = (T)(y * k + b[i]); \
    break

LOOP(too_many_targets) {
  for (int i = 0; i < n; i++) { /* { dg-loop reason switch } */
    T y = c[i];
    switch (b[i]) {
      CASE(2);
      CASE(3);
      CASE(5);
      CASE(7);
      CASE(11);
      CASE(13);
      CASE(17);
      CASE(19);
      CASE(23);
      CASE(29);
    }
    a[i] = y;
  }
}
