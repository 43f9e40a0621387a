/* With no masked stores, the inner loop behind a conditional store runs for one lane at a time. */
/* { dg-require isl } */
/* { dg-do compare } */
/* { dg-options "-O2 +no-dispatch" } */
/* { dg-option-sets "" +no-restructure-heuristics } */
#include <stdio.h>

enum { N = 300 };
static float starts[N], keys[N + 1], results[N];
static short firsts[N];
static double steps[N], last[2];
static unsigned long rounds;

__attribute__((noipa)) static void converge(int n, int flag, float limit, float start,
                                            const float *b, const float *key, const float *other,
                                            float *c, double *d, const short *a) {
  unsigned short count = 0;
  float s = start, t = start;
  for (int i = 0; i < n; i++) { /* { dg-if +no-restructure-heuristics dg-loop applied diverge } */
    float u = 1;
    int j = 0;
    for (t = b[i]; j < 9; j++) {
      if (s < t)
        s = s + u / t;
      else if (flag)
        t = t * 1.5F;
      u = u / 2;
      if (s * u > limit)
        break;
    }
    if (key[i] < limit || other[i] == 0)
      c[i] = s;
    d[i] = u;
    s = a[i];
    count += j;
  }
  last[0] = s;
  last[1] = t;
  rounds = count;
}

int main(void) {
  for (int i = 0; i < N; i++) {
    starts[i] = (float)(i % 13 + 1);
    keys[i] = (float)(i * 7 % 11);
    firsts[i] = (short)(i % 17 - 4);
  }
  converge(N, 1, 3, 0, starts, keys, keys + 1, results, steps, firsts);
  printf("%a %a %lu\n", last[0], last[1], rounds);
  for (int i = 0; i < N; i++)
    printf("%a %a\n", results[i], steps[i]);
  return 0;
}
