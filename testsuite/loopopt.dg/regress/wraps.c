/* Leaps around a loop that converges, and over an unsigned quotient. */
/* { dg-require isl } */
/* { dg-do compare } */
/* { dg-options "-O3 -march=x86-64-v3 +no-restructure-heuristics" } */
#define T int
#include "../trial.h"

LOOP(digits) {
  for (int i = 0; i < n; i += 2) {
    int s = a[i / (p > 0 ? p : 1)], t = 0;
    while (s > 9) {
      t += s % 10;
      s /= 10;
    }
    b[i] = t + s;
  }
}

int table[256] = {1, 2, 3, 4, 5, 6, 7};

LOOP(quotient) {
  unsigned char w = 200;
  for (int i = 0; i < n; i++, w++) /* { dg-loop applied split-wrap } */
    a[i] = table[w % 48] + table[w / 48] + table[w & p] - b[i];
}
