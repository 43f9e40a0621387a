/* The original runs only where the columns are too long, and GCC does not warn of that. */
/* { dg-additional-options "-march=x86-64 +no-restructure-heuristics" } */
/* { dg-stats paths restructured 1 } */
unsigned char a[80][80];

void paths(unsigned long n) {
  for (unsigned long i = 0; i < n; i++)
    for (unsigned long k = 0; k < n; k++)
      for (unsigned long j = 0; j < n; j++)
        a[j][i] = a[j][i] < a[k][i] + a[j][k] ? a[j][i] : a[k][i] + a[j][k];
}
