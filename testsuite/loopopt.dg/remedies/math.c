/* { dg-option-sets -fmath-errno -fno-math-errno -ffast-math } */
#include <math.h>

float a[1024];

void roots(void) {
  /* { dg-if !-fmath-errno dg-loop .+1 vectorized yes } */
  for (int i = 0; i < 1024; i++) /* { dg-if -fmath-errno dg-loop reason math-errno } */
    a[i] = sqrtf(a[i]);
}

void exponentials(void) {
  /* { dg-if -fmath-errno dg-loop .+2 reason math-errno } */
  /* { dg-if -ffast-math dg-loop .+1 vectorized yes } */
  for (int i = 0; i < 1024; i++) /* { dg-if -fno-math-errno dg-loop reason no-vector-function } */
    a[i] = expf(a[i]);
}
