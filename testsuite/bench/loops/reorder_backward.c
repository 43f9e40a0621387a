/* The first statement reads what the second wrote one iteration earlier (like TSVC s211). */
void reorder_backward(float *flow, float *head, const float *gate, const float *loss, int n) {
  for (int i = 1; i < n - 1; i++) {
    flow[i] = head[i - 1] * gate[i] + loss[i];
    head[i] = head[i + 1] - gate[i] * loss[i];
  }
}
