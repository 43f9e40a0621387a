/* { dg-option-sets -march=x86-64 -march=haswell } */
void gray(unsigned char *restrict to, const unsigned char *from, int n) {
  /* { dg-if -march=haswell dg-loop .+1 vectorized yes } */
  for (int i = 0; i < n; i++) /* { dg-if {-march=x86-64 gcc<14} dg-loop reason interleaved } */
    to[i] = from[3 * i] + from[3 * i + 1] + from[3 * i + 2];
}
