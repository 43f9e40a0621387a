/* What keeps loopopt from a loop that it would make a vector loop of. */
/* { dg-options "-O3" } */
/* { dg-option-sets -Os -mfpmath=387 "-msse2 -mfpmath=sse" +limit=0 +limit=100 } */
/* { dg-require isl x86 } */
float a[4096], b[4096], c[4096];

void backward(void) {
  /* { dg-if -Os dg-loop .+4 reason disabled-by-flag } */
  /* { dg-if -mfpmath=387 dg-loop .+3 reason excess-precision } */
  /* { dg-if +limit=0 dg-loop .+2 reason bisect-limit } */
  /* { dg-if {!-Os !-mfpmath=387 !+limit=0} dg-loop .+1 vectorized yes } */
  for (int i = 1; i < 4096; i++) {
    a[i] = b[i - 1] * c[i];
    b[i] = c[i] * c[i] + 1;
  }
}

float m[256][256];

void excluded(void) {
#pragma loopopt off
  for (int j = 0; j < 256; j++) /* { dg-if -msse2 dg-loop reason disabled-in-source } */
    for (int i = 1; i < 256; i++)
      m[i][j] *= m[i - 1][j];
}

void left_to_decide(void) {
  for (int j = 0; j < 256; j++) /* { dg-if -msse2 dg-loop applied interchange vectorized yes } */
    for (int i = 1; i < 256; i++)
      m[i][j] *= m[i - 1][j];
}
