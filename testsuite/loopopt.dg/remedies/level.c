/* { dg-option-sets -O2 -O3 } */
void scale(int *p, int n) {
  /* { dg-if {-O2 gcc>=12 gcc<15} dg-loop .+1 reason cost-model } */
  for (int i = 0; i < n; i++) /* { dg-if !-O2 dg-loop vectorized yes } */
    p[i] *= 3;
}
