/* A finite impulse response filter; `in` holds n + taps - 1 samples. */
void fir(float *out, const float *in, const float *coefficient, int n, int taps) {
  for (int i = 0; i < n; i++) {
    float sum = 0;
    for (int k = 0; k < taps; k++)
      sum += coefficient[k] * in[i + k];
    out[i] = sum;
  }
}
