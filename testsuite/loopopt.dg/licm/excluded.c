/* Nothing is moved out of a loop that the user has excluded. */
void f(int *a, int n, int x, int y) {
  int k = 3;
#pragma loopopt off
  for (int i = 0; i < n; i++)
    a[i] = x * y + k;
}

void g(int *a, int n, int x, int y) {
  int k = 3;
  for (int i = 0; i < n; i++)
    a[i] = x * y + k;
}
/* { dg-stats f hoisted 0 } */
/* { dg-stats g hoisted 2 } */
