/* The part of a restructured loop that stays scalar has a reason, and a place in the outline. */
/* { dg-require isl } */
/* { dg-options "-O2 -march=x86-64-v3 +report" } */
float a[4096], b[4096], e[4096];

void split(void) {
  for (int i = 1; i < 4096; i++) { /* { dg-loop applied distribute vectorized partly reason recurrence } */
    a[i] = a[i] / b[i] + 1 / a[i];
    e[i] = e[i - 1] * e[i - 1];
  }
}
