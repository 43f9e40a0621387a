/* A function's address needs no conversion to void *, but void * needs one to its type. */
/* { dg-do run } */
/* { dg-option-sets "-O2" "-O3" "-O2 +no-restructure-heuristics" } */
/* { dg-if {isl +no-restructure-heuristics} dg-stats f restructured >0 } */
void *a[200], *b[200], *c[200], *d[200];
int w[200];

__attribute__((noipa)) void f(int n, void (*g)(void)) {
  for (int i = 0; i < n; i++) {
    void *t = b[i];
    a[i] = w[i] ? (void *)g : t;
    d[i] = w[i + 1] > 3 ? t : (void *)f;
    b[i + 1] = c[i];
  }
}

int main(void) {
  w[3] = 1;
  f(100, (void (*)(void))main);
  return a[3] != (void *)main || a[4];
}
