/* A filter that reflects the signal at both ends. */
void smooth_mirrored(const double *signal, int length, const double *taps, int count, double *out) {
  int half = count / 2;
  for (int i = 0; i < length; i++) {
    double acc = 0.0;
    for (int k = 0; k < count; k++) {
      int at = i + k - half;
      if (at < 0)
        at = -at;
      if (at >= length)
        at = 2 * (length - 1) - at;
      acc += taps[k] * signal[at];
    }
    out[i] = acc;
  }
}
