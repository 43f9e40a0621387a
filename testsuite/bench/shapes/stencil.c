/* The five-point stencil on m by n points inside a border. */
void stencil(float *out, const float *in, int m, int n) {
  int w = n + 2;
  for (int i = 1; i <= m; i++)
    for (int j = 1; j <= n; j++)
      out[i * w + j] = 0.2f * (in[i * w + j] + in[i * w + j - 1] + in[i * w + j + 1] +
                               in[(i - 1) * w + j] + in[(i + 1) * w + j]);
}
