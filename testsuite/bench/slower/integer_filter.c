/* GCC vectorizes this filter alone; split in two, the shift may stay scalar. */
void integer_filter(int *restrict r, const int *restrict x, const int *restrict c, int shift,
                    int n) {
  for (int i = 0; i < n; i++) {
    int s = 0;
    s += c[7] * x[i - 8];
    s += c[6] * x[i - 7];
    s += c[5] * x[i - 6];
    s += c[4] * x[i - 5];
    s += c[3] * x[i - 4];
    s += c[2] * x[i - 3];
    s += c[1] * x[i - 2];
    s += c[0] * x[i - 1];
    r[i] = x[i] - (s >> shift);
  }
}
