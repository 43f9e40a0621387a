/* { dg-option-sets -fsigned-zeros "-fassociative-math -fno-signed-zeros -fno-trapping-math" "-ffinite-math-only -fno-signed-zeros" } */
float a[1024];

float product(void) {
  float p = 1;
  /* { dg-if -fassociative-math dg-loop .+1 vectorized yes } */
  for (int i = 0; i < 1024; i++) /* { dg-if !-fassociative-math dg-loop reason ordered-reduction } */
    p *= a[i];
  return p;
}

void ramp(void) {
  float t = 0;
  /* { dg-if -fassociative-math dg-loop .+1 vectorized yes } */
  for (int i = 0; i < 1024; i++) { /* { dg-if !-fassociative-math dg-loop reason ordered-reduction } */
    t += 0.1F;
    a[i] *= t;
  }
}

float maximum(void) {
  float most = a[0];
  /* { dg-if -ffinite-math-only dg-loop .+1 vectorized yes } */
  for (int i = 0; i < 1024; i++) /* { dg-if !-ffinite-math-only dg-loop reason ordered-extremum } */
    if (a[i] > most)
      most = a[i];
  return most;
}
