/* A loop unrolled by hand, whose copies seem to form a cycle (like TSVC s116). */
void unrolled_by_hand(float *level, const float *gain, int n) {
  for (int i = 0; i < n - 3; i += 3) {
    level[i] = level[i + 1] * gain[i];
    level[i + 1] = level[i + 2] * gain[i + 1];
    level[i + 2] = level[i + 3] * gain[i + 2];
  }
}
