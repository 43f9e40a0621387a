/* { dg-options "-O2 +report=verbose +no-restructure" } */
#define BEFORE(v) v[i - 2]
int a[200];

void in_a_macro(void) {
  for (int i = 2; i < 200; i++)
    a[i] = BEFORE(a) * 3; /* { dg-note {S1 reads 'a', written by S1 2 iterations earlier} } */
}

void a_store(int *to, int *from, int n) {
  for (int i = 0; i < n; i++)
    to[i] += from[i + 1]; /* { dg-note {reads 'from\[i \+ 1\]', which S1 may have written as 'to\[i\]'} } */
}
