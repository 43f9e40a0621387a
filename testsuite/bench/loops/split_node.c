/* An anti-dependence closes the cycle; loading u[i + 1] early opens it. */
void split_node(float *u, float *v, const float *weight, int n) {
  for (int i = 0; i < n - 1; i++) {
    u[i] = v[i] * weight[i];
    v[i] = (u[i] + u[i + 1]) * 0.5f;
  }
}
