/* A weighted mean of bytes, which needs wider intermediates. */
void blend_bytes(unsigned char *out, const unsigned char *a, const unsigned char *b,
                 unsigned char weight, int n) {
  for (int i = 0; i < n; i++)
    out[i] = (a[i] * weight + b[i] * (256 - weight) + 128) >> 8;
}
