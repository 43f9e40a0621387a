/* Exponential smoothing down each column of an image, then up it. */
void vertical_filter(float *out, const float *in, int height, int width, int stride, float alpha) {
  for (int x = 0; x < width; x++) {
    float state = 0;
    for (int y = 0; y < height; y++) {
      state += alpha * (in[y * stride + x] - state);
      out[y * stride + x] = state;
    }
    for (int y = height - 1; y >= 0; y--) {
      state += alpha * (out[y * stride + x] - state);
      out[y * stride + x] = state;
    }
  }
}
