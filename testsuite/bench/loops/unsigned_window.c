/* Both 32-bit subscripts might wrap. */
void unsigned_window(float *out, const float *in, unsigned to, unsigned from, unsigned n) {
  for (unsigned i = 0; i < n; i++)
    out[to + i] += in[from + i];
}
