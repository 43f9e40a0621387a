/* The two inner loops cannot both run, and wishing that they do must not prove lo == hi. */
/* { dg-do run } */
/* { dg-option-sets "-O2" "-O3" "-O2 +no-restructure-heuristics" } */
/* { dg-if {isl +no-restructure-heuristics} dg-stats f restructured >0 } */
enum { N = 64 };
float a[N][N], c[N];

__attribute__((noipa)) void f(int lo, int hi, int k) {
  for (int i = lo; i <= hi; i++) {
    for (int j = 0; j < k; j++)
      a[j][i] += 1;
    for (int j = k; j < 0; j++)
      a[-j][i] -= 1;
    if (lo == hi)
      c[i] = 1;
  }
}

int main(void) {
  f(0, N - 1, N);
  return c[5] != 0;
}
