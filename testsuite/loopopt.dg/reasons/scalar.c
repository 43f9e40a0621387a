/* No dependence stops these loops. */
/* { dg-options "-O3 -march=x86-64-v3 +no-restructure +report" } */
int x[256], y[256], at[256];
char bytes[256];
double wide[4096][9];

void division(void) {
  for (int i = 0; i < 256; i++) /* { dg-loop reason no-vector-operation } */
    x[i] /= y[i];               /* { dg-note {not vectorized: the target has no vector instruction for '/' on 32-bit integers} .-1 } */
}

void gaps(void) {
  for (int i = 0; i < 64; i++) /* { dg-loop reason scattered-access } */
    bytes[4 * i] = 1;          /* { dg-note {not next to each other \('bytes', 4 bytes apart\)} .-1 } */
}

void scatter(int *restrict to) {
#pragma GCC ivdep
  for (int i = 0; i < 256; i++) /* { dg-if gcc<14 dg-loop reason indirect-access verdicts S1:vector } */
    to[at[i]] = y[i];
}

void short_loop(void) {
#pragma GCC unroll 1
  for (int i = 0; i < 3; i++) /* { dg-if gcc<14 dg-loop reason few-iterations } */
    wide[i][0] *= wide[i][8];
}

void updated_under_a_condition(void) {
  for (int i = 0; i < 256; i++) /* { dg-if gcc<12 dg-loop reason gcc-declined } */
    if (y[i] & 1)
      x[i] *= 3;
}
