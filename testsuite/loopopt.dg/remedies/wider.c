/* Wider vectors are advised only where the loop gains with them, and they are not in use. */
/* { dg-require x86 isl gcc<14 } */
/* { dg-options "-O3 +report" } */
/* { dg-option-sets +no-dispatch "+no-dispatch -mavx2" +dispatch } */
void gray(int n, unsigned char *restrict p, const unsigned char *q) {
  /* { dg-if {+no-dispatch !-mavx2} dg-note {remedy: build with -mavx2} .+4 } */
  /* { dg-if -mavx2 dg-loop .+2 vectorized yes } */
  /* { dg-if +dispatch dg-loop .+1 vectorized yes } */
  for (int i = 0; i < n; i++)
    p[i] = q[3 * i] + q[3 * i + 1] + q[3 * i + 2];
}

/* No processor divides integers in vectors. */
void quotients(int n, int *restrict p, const int *q) {
  for (int i = 0; i < n; i++) /* { dg-loop reason no-vector-operation } */
    p[i] /= q[i];
}
/* { dg-json {.functions[] | select(.name == "quotients").loops[0].remedy == null} } */
