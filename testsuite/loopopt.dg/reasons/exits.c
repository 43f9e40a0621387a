/* The cause is the one in the source, whatever GCC has made of the loop's tests. */
/* { dg-options "-O3 +report +no-search" } */
int x[256];

int two_tests(const int *p, int n) {
  int i = 0;
  while (i < n && p[i]) /* { dg-loop reason data-dependent-exit } */
    i++;
  return i;
}

int bisect(const int *p, int n, int wanted) {
  int low = 0;
  while (low < n) { /* { dg-loop reason data-dependent-exit|uneven-step } */
    int middle = (low + n) / 2;
    if (p[middle] < wanted)
      low = middle + 1;
    else
      n = middle;
  }
  return low;
}

void callback(void (*visit)(int)) {
  for (int i = 0; i < 256; i++) /* { dg-note {calls a function \(through a pointer\) \[call\]} } */
    visit(x[i]);
}
