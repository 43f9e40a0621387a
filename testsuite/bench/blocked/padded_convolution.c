/* A convolution with zero padding, which skips the rows and columns outside the image. */
void padded_convolution(float *out, const float *in, const float *weights, int rows, int cols,
                        int size) {
  int pad = size / 2;
  for (int r = 0; r < rows; r++)
    for (int c = 0; c < cols; c++) {
      float acc = 0.0f;
      for (int kr = 0; kr < size; kr++) {
        int ir = r + kr - pad;
        if (ir < 0 || ir >= rows)
          continue;
        for (int kc = 0; kc < size; kc++) {
          int ic = c + kc - pad;
          if (ic >= 0 && ic < cols)
            acc += in[ir * cols + ic] * weights[kr * size + kc];
        }
      }
      out[r * cols + c] = acc;
    }
}
