/* With no argument, nothing is printed. */
/* { dg-option-sets -O0 -O2 -O3 "-O2 -flto" } */
/* { dg-scan-not compiler {.} } */
int a[200];

void f(void) {
  for (int i = 1; i < 200; i++)
    a[i] *= a[i - 1];
}
