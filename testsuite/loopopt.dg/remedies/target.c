/* { dg-option-sets -march=x86-64 -march=sapphirerapids } */
int x[1024], y[1024];
long wide[1024];
double real[1024];

void masked(int *restrict p) {
  /* { dg-if -march=sapphirerapids dg-loop .+1 vectorized yes } */
  for (int i = 0; i < 1024; i++) /* { dg-if -march=x86-64 dg-loop reason conditional-access } */
    if (y[i])
      p[i] = x[i];
}

void conversion(void) {
  /* { dg-if -march=sapphirerapids dg-loop .+1 vectorized yes } */
  for (int i = 0; i < 1024; i++) /* { dg-if -march=x86-64 dg-loop reason no-vector-operation } */
    real[i] = (double)wide[i];
}

void scatter(void) {
#pragma GCC ivdep
  for (int i = 0; i < 1024; i++) /* { dg-if -march=sapphirerapids dg-loop vectorized yes } */
    x[y[i]] += i;
}

void reversed(char *restrict to, const char *from) {
  /* { dg-if -march=sapphirerapids dg-loop .+1 vectorized yes } */
  for (int i = 1023; i >= 0; i--) /* { dg-if {-march=x86-64 gcc<15} dg-loop reason backward-access } */
    to[i] += from[i];
}

void forwards(char *restrict to, const char *from) {
  for (int i = 0; i < 1024; i++) /* { dg-loop vectorized yes } */
    to[i] += from[i];
}
