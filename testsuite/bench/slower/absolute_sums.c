/* GCC vectorizes these two sums alone; split apart, they may stay scalar. */
#define MAGNITUDE(v) ((unsigned)((v) < 0 ? -(v) : (v)))

void absolute_sums(unsigned long *out, const int *x, const int *y, int n) {
  unsigned long a = 0, b = 0;
  for (int i = 0; i < n; i++) {
    a += MAGNITUDE(x[i]);
    b += MAGNITUDE(x[i] - 2 * y[i] + y[i + 1]);
  }
  out[0] = a;
  out[1] = b;
}
