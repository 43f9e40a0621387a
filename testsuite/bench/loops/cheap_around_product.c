/* Two cheap statements hide in a recurrence's latency: splitting loses (like TSVC s222). */
void cheap_around_product(float *level, float *orbit, const float *in, const float *out, int n) {
  for (int i = 1; i < n; i++) {
    level[i] += in[i] * out[i];
    orbit[i] = orbit[i - 1] * orbit[i - 1] - 1.5f;
    level[i] -= out[i];
  }
}
