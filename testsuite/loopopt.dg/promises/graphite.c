/* Graphite would take `t` from the wrong row of the jammed nest. */
/* { dg-do run } */
/* { dg-options "-O2" } */
/* { dg-option-sets "" "-floop-nest-optimize" "-fgraphite-identity" "-floop-parallelize-all" } */
/* { dg-if -f* dg-loop .+5 applied "" reason disabled-by-flag } */
/* { dg-if !-f* dg-loop .+4 applied jam } */
unsigned a[2000], c[2000];

__attribute__((noipa)) unsigned last(int p, unsigned t, unsigned *a, unsigned *c) {
  for (long i = p / 2 + 1; i < p; i++)
    for (int j = 1; j < p; j++)
      a[j * 72 + i] = a[(j - 1) * 72 + i] + (t = c[j * 72 + i]);
  return t;
}

int main(void) {
  for (int i = 0; i < 2000; i++)
    c[i] = i;
  return last(18, 0, a, c) != 17 * 72 + 17;
}
