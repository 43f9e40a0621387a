/* Floyd-Steinberg dithering of a grey image to black and white. */
void error_diffusion(int height, int width, float *image) {
  for (int y = 0; y < height - 1; y++)
    for (int x = 1; x < width - 1; x++) {
      float old = image[y * width + x];
      float rounded = old < 0.5f ? 0.0f : 1.0f;
      float error = old - rounded;
      image[y * width + x] = rounded;
      image[y * width + x + 1] += error * (7.0f / 16);
      image[(y + 1) * width + x - 1] += error * (3.0f / 16);
      image[(y + 1) * width + x] += error * (5.0f / 16);
      image[(y + 1) * width + x + 1] += error * (1.0f / 16);
    }
}
