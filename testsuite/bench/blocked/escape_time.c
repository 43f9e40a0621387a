/* The Mandelbrot set: each pixel iterates until it escapes. */
void escape_time(unsigned short *image, int width, int height, float left, float top, float step,
                 int limit) {
  for (int py = 0; py < height; py++)
    for (int px = 0; px < width; px++) {
      float cr = left + px * step, ci = top + py * step;
      float zr = 0, zi = 0;
      int count = 0;
      while (count < limit && zr * zr + zi * zi <= 4.0f) {
        float t = zr * zr - zi * zi + cr;
        zi = 2 * zr * zi + ci;
        zr = t;
        count++;
      }
      image[py * width + px] = count;
    }
}
