/* The lanes of an outer loop go round an inner one together, until the last has converged. */
/* { dg-do compare } */
/* { dg-option-sets "" "+no-diverge" "-O2 -march=x86-64 -mno-avx +no-restructure-heuristics" } */
/* { dg-if +no-diverge dg-json {all(.functions[].loops[].applied[]?; . != "diverge")} } */
#include "../trial.h"

LOOP(newton) {
  for (int i = 0; i < n; i++) { /* { dg-if !+no-diverge dg-loop applied diverge vectorized yes } */
    T goal = b[i] * b[i] * 900, x = goal;
    for (int step = 0; step < 50 && x * x * x - goal > 0.01F; step++) /* { dg-if !+no-diverge dg-loop vectorized yes } */
      x = (2 * x + goal / (x * x)) / 3;
    a[i] = x;
  }
}

/* Two results, one of which counts the rounds. */
NEST(escape_time) {
  for (int y = 0; y < n && p >= m; y++)
    for (int x = 0; x < m; x++) { /* { dg-if !+no-diverge dg-loop applied diverge } */
      T re = 0, im = 0, across = (T)x / 8 - 2, down = (T)y / 16;
      int rounds = 0;
      for (; rounds < 30 && re * re + im * im <= 4; rounds++) {
        T next = re * re - im * im + across;
        im = 2 * re * im + down;
        re = next;
      }
      a[y * p + x] = (T)rounds;
      b[y * p + x] = re;
    }
}

LOOP(branches_inside) {
  for (int i = 0; i < n; i++) { /* { dg-if +no-restructure-* dg-loop applied diverge } */
    unsigned value = (unsigned)(int)(b[i] * b[i] < 1 ? b[i] * b[i] * 99 : 0) + 1;
    int steps = 0;
    for (; value != 1; steps++)
      value = value & 1 ? 3 * value + 1 : value / 2;
    a[i] = (T)steps;
  }
}

/* Where the condition is false, it would never end. */
LOOP(runs_under_a_condition) {
  for (int i = 0; i < n; i++) { /* { dg-if +no-restructure-* dg-loop applied diverge } */
    T x = b[i];
    if (x > 0.001F)
      do
        x *= 3;
      while (x < 1);
    a[i] = x;
  }
}

LOOP(reads_memory) {
  for (int i = 0; i < n; i++) { /* { dg-loop applied !diverge } */
    int k = 0;
    while (k < n && c[k] < b[i])
      k++;
    a[i] = (T)k;
  }
}

LOOP(each_starts_where_the_last_ended) {
  T x = 1;
  for (int i = 0; i < n; i++) { /* { dg-if !+no-restructure-* dg-loop applied !diverge } */
    for (int step = 0; step < 9 && x > b[i]; step++)
      x /= 2;
    a[i] = x += 1;
  }
}
