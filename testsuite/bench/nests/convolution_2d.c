/* An image under a square mask, wherever the whole mask fits. */
void convolution_2d(float *out, const float *in, const float *mask, int height, int width,
                    int size) {
  for (int y = 0; y <= height - size; y++)
    for (int x = 0; x <= width - size; x++) {
      float sum = 0;
      for (int v = 0; v < size; v++)
        for (int u = 0; u < size; u++)
          sum += in[(y + v) * width + x + u] * mask[v * size + u];
      out[y * width + x] = sum;
    }
}
