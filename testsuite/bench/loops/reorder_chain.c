/* Three statements that form a chain, but not in source order (like TSVC s3251). */
void reorder_chain(float *position, float *speed, float *work, const float *push, const float *mass,
                   int n) {
  for (int i = 0; i < n - 1; i++) {
    position[i + 1] = speed[i] - push[i];
    speed[i] = push[i] * mass[i];
    work[i] = mass[i] * position[i];
  }
}
