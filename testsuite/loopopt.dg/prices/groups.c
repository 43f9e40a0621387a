/* Parts of complex numbers and of pixels pay for their shuffles, unless GCC needs hardly any. */
/* { dg-option-sets "-O2" "-O3" } */

void accumulate(float *sum, const float *x, const float *y, int n) {
  for (int i = 0; i < n; i++) { /* { dg-loop applied widen } */
    sum[2 * i] += x[2 * i] * y[2 * i] - x[2 * i + 1] * y[2 * i + 1];
    sum[2 * i + 1] += x[2 * i + 1] * y[2 * i] + x[2 * i] * y[2 * i + 1];
  }
}

void join(double *points, const double *x, const double *y, int n) {
  for (int i = 0; i < n; i++) { /* { dg-loop applied widen } */
    points[3 * i] = x[i];
    points[3 * i + 1] = y[i];
    points[3 * i + 2] = x[i] + y[i];
  }
}

void scale(float *restrict out, const float *restrict in, int n) {
  for (int i = 0; i < n; i++) { /* { dg-loop applied "" } */
    out[4 * i] = in[4 * i] * 2;
    out[4 * i + 1] = in[4 * i + 1] * 3;
    out[4 * i + 2] = in[4 * i + 2] * 5;
    out[4 * i + 3] = in[4 * i + 3] * 7;
  }
}

void exchange(double *restrict out, const double *restrict in, int n) {
  for (int i = 0; i < n; i++) { /* { dg-loop applied "" } */
    out[2 * i] = in[2 * i + 1];
    out[2 * i + 1] = in[2 * i];
  }
}

typedef union word {
  float real;
  int bits;
} word;

/* Stores of two types to one place are made one lane at a time. */
void round_by_table(word *out, const float *in, const float *table, int n) {
  for (int i = 0; i < n; i++, out += 2, in += 2) { /* { dg-loop applied !widen } */
    double x = in[0] + 8388608.0, y = in[1] + 8388608.0;
    out[0].real = (float)x;
    out[1].real = (float)y;
    out[0].real = (float)(x + table[out[0].bits - 0x4b000000]);
    out[1].real = (float)(y + table[out[1].bits - 0x4b000000]);
    out[0].bits -= 0x4b000000;
    out[1].bits -= 0x4b000000;
  }
}
