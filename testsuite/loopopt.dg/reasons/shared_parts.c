/* A value that several statements share says nothing of the cycle that it is counted with. */
/* { dg-options "-O2 +no-restructure +report" } */
int weights[4], products[4], x[256];
float a[256], b[256], c[256];

int shared_subscript(unsigned code) {
  int sum = 0, weighted = 0;
  /* { dg-loop .+1 verdicts "S1:sequential S3:reduction S2:reduction" } */
  for (int i = 0; i < 256; i++, code >>= 2) {
    unsigned step = code & 3;
    weighted += weights[step] * x[i];
    sum += products[step];
  }
  return sum ^ weighted;
}

void last_value(void) {
  float last = 0;
  for (int i = 0; i < 256; i++) { /* { dg-loop reason partial-results } */
    if (a[i] > 0)
      last = a[i] * a[i]; /* { dg-note {S1 is sequential} } */
    b[i] *= last;
    c[i] += last;
  }
}

void tied_by_assumption(float *share, float *total, const float *from) {
  /* { dg-loop .+1 verdicts "S1:assumed:may-alias S2:sequential" } */
  for (int i = 1; i < 256; i++) {
    share[i] = from[i] * 3;
    total[i] = total[i - 1] * share[i];
  }
}
