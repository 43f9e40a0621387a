/* A limit at the top of the address space is above every pointer. */
/* { dg-do run } */
/* { dg-option-sets "-O2" "-O3" "-O2 +no-restructure-heuristics" } */
/* { dg-if {isl +no-restructure-heuristics} dg-stats f restructured >0 } */
float a[200], b[200], c[200];

__attribute__((noipa)) void f(int n, const float *p, const float *limit) {
  for (int i = 0; i < n; i++) {
    a[i] = b[i] + (p + i < limit ? 1 : 2);
    b[i + 1] = c[i] * 2;
  }
}

int main(void) {
  f(100, c, (const float *)-4);
  return a[50] != 1;
}
