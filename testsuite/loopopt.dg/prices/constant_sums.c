/* Where GCC may regroup sums of a short constant length, it leaves no loop of them to improve on. */
/* { dg-option-sets "-ffast-math" "-fno-fast-math" } */

void rotate(double *out, const double (*matrix)[20], const double *in) {
  /* { dg-if -ffast-math dg-loop .+1 applied "" } */
  for (int j = 0; j < 20; j++) { /* { dg-if -fno-fast-math dg-loop applied jam } */
    double sum = 0;
    for (int k = 0; k < 20; k++)
      sum += in[k] * matrix[j][k];
    out[j] = sum;
  }
}
