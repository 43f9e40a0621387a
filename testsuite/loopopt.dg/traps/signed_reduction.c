/* { dg-additional-options "-ftrapv -fno-loop-interchange" } */
/* The partial sums stay in range in column order but overflow in row order, so
   interchange must use a wrapping type or leave the nest alone; -ftrapv aborts
   otherwise.  GCC's own -O3 interchange gets this wrong, so it is turned off. */

#define N 64
static int a[N][N];

__attribute__((noipa)) int kernel(void) {
  int sum = 0;
  for (int j = 0; j < N; j++)
    for (int i = 0; i < N; i++)
      sum += a[i][j];
  return sum;
}

int main(void) {
  for (int i = 0; i < N; i++)
    for (int j = 0; j < N; j++)
      a[i][j] = i % 2 ? -2000000000 : 2000000001;
  return kernel() != N * N / 2;
}
