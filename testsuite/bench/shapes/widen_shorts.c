/* Products of shorts, kept as ints. */
void widen_shorts(int *out, const short *a, const short *b, int n) {
  for (int i = 0; i < n; i++)
    out[i] = a[i] * b[i];
}
