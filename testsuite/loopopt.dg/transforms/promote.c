/* An element that an inner loop does not move is copied out of its structure, so that the loop around
   it can be the vector loop. */
/* { dg-do compare } */
/* { dg-option-sets "+count-versions"  "+no-pack" "-O2 -march=x86-64 -mno-avx +no-restructure-heuristics" } */
/* { dg-if +no-pack dg-json {all(.functions[].loops[].applied[]?; . != "pack")} } */
#include "../trial.h"

struct body {
  T x, y, mass, fx, fy;
};

NEST(pairs_but_itself) {
  struct body *at = (struct body *)a;
  for (int i = 0; i < n; i++) { /* { dg-if !+no-* dg-loop applied "pack interchange" vectorized !no } */
    T fx = 0, fy = 0;
    for (int j = 0; j < n; j++) {
      if (j == i)
        continue;
      T dx = at[j].x - at[i].x, dy = at[j].y - at[i].y, pull = at[j].mass / (dx * dx + dy * dy);
      fx += dx * pull;
      fy += dy * pull;
    }
    at[i].fx = fx;
    at[i].fy = fy;
  }
}

/* The inner loop comes to the very element that it adds to. */
NEST(reads_its_own_sum) {
  struct body *at = (struct body *)a;
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      at[i].fx += at[j].fx / (2 + at[i].x * at[i].x);
}

/* The elements are not there unless the condition holds. */
NEST(read_under_a_condition) {
  struct body *at = HIDDEN(c[0] > 9) ? (struct body *)b : NULL;
  for (int i = 0; i < n; i++) {
    T sum = 0;
    for (int j = 0; j < m; j++) {
      sum += d[j] / (2 + a[i]);
      if (c[j] > 9 && at)
        sum += at[i].x;
    }
    a[i] = sum;
  }
}

NEST(already_side_by_side) {
  for (int i = 0; i < n; i++) { /* { dg-loop applied !pack } */
    T sum = 0;
    for (int j = 0; j < m; j++)
      sum += c[j] / (b[j] - d[i]);
    a[i] = sum;
  }
}
