/* { dg-option-sets "+inject-fault=dominators" "+inject-fault=loops" } */
void f(int *a, int n) { /* { dg-error {.f. differs from what GCC found} } */
  for (int i = 0; i < n; i++)
    a[i] += i;
}
