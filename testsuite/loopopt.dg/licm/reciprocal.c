/* { dg-do run } */
/* { dg-option-sets "-freciprocal-math" "-fno-trapping-math" "-freciprocal-math -fno-trapping-math" } */
/* { dg-option-sets "-freciprocal-math -fno-trapping-math -O1 -fno-tree-loop-im" } */
double a[8], b[8];

__attribute__((noipa)) void f(int n, double d) {
  for (int i = 0; i < n; i++) {
    a[i] = a[i] / d;
    b[i] = b[i] / d;
  }
}

void varying_divisor(int n, double d) {
  for (int i = 0; i < n; i++)
    a[i] = d / a[i];
}

int main(void) {
  a[3] = 10;
  b[7] = 6;
  f(8, 4);
  return a[3] != 2.5 || b[7] != 1.5;
}
/* { dg-if {-freciprocal-math -fno-trapping-math} dg-stats f reciprocals 2 reused 1 } */
/* { dg-if !-freciprocal-math dg-stats f reciprocals 0 } */
/* { dg-if !-fno-trapping-math dg-stats f reciprocals 0 } */
/* { dg-stats varying_divisor reciprocals 0 } */
