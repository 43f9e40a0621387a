/* A flag or a limit is named where it is the cause, and only there. */
/* { dg-options "-O2 +report" } */
/* { dg-option-sets -O1 -Os -fno-tree-vectorize +limit=0 -mfpmath=387 "+inject-fault=schedule" } */
/* { dg-require x86 } */
/* { dg-no-strict } */
float a[4096], b[4096], c[4096];

void backward(void) {
  /* { dg-if -O1 dg-note {\(-O1\) \[disabled-by-flag\]} .+7 } */
  /* { dg-if -Os dg-note {\(-Os\) \[disabled-by-flag\]} .+6 } */
  /* { dg-if -fno-tree-vectorize dg-loop .+5 reason disabled-by-flag } */
  /* { dg-if {isl +limit=0} dg-loop .+4 reason bisect-limit } */
  /* { dg-if {!isl +limit=0} dg-loop .+3 reason no-isl } */
  /* { dg-if -mfpmath=387 dg-loop .+2 reason excess-precision } */
  /* { dg-if {isl +inject-fault=schedule} dg-loop .+1 reason plan-rejected } */
  for (int i = 1; i < 4096; i++) {
    a[i] = b[i - 1] * c[i];
    b[i] = c[i] * c[i] + 1;
  }
}

void recurrence(int *p) {
  for (int i = 1; i < 4096; i++) /* { dg-loop reason recurrence } */
    p[i] *= p[i - 1];
}
