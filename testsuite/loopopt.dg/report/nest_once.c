/* A restructured nest is told at its outermost loop, with the verdicts on its statements. */
/* { dg-require x86 isl } */
/* { dg-options "-O2" } */
/* { dg-option-sets +report +report=verbose } */
float a[256][256], b[256][256], c[256][256];

void product(void) {
  for (int i = 0; i < 256; i++) /* { dg-note {loopopt: vectorized in \d+-byte vectors for \w+, estimated speed-up \d} } */
    for (int j = 0; j < 256; j++)
      for (int k = 0; k < 256; k++)
        c[i][j] += a[i][k] * b[k][j];
}
/* { dg-if +report dg-scan compiler {note: } <=6 } */
/* { dg-if +report dg-scan compiler {loopopt: } 1 } */
/* { dg-if +report dg-scan compiler {line 11: S\d is sequential \[ordered-reduction\]} } */
/* { dg-if +report=verbose dg-scan compiler {loopopt: vectorized with the nest around it} 2 } */
/* { dg-json {[.functions[].loops[].parent] == [null, 0, 1]} } */
