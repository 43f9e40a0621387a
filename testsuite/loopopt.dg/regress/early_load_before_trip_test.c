/* In a loop that runs once whatever its bound, a guard on that bound still guards a load. */
/* { dg-do run } */
/* { dg-option-sets "-O2" "-O3" "-O2 +no-restructure-heuristics" } */
/* { dg-if {isl +no-restructure-heuristics} dg-stats f restructured >0 } */
float a[200], b[200], c[200];

__attribute__((noipa)) void f(long n, long m, const int *shift) {
  long i = 0;
  do {
    if (i + m < n)
      a[i] = b[i] + c[i + *shift];
    b[i + 1] = c[i] * 2;
  } while (++i < n - m);
}

int main(void) {
  f(0, 0, 0);
  return 0;
}
