/* The first statement reads what the second wrote one iteration earlier; there is
   no cycle.  Legal: swap the statements, or distribute with the second first, so
   the dependence points forward. */
void backward_dependence(float *restrict flux, float *restrict level, const float *restrict rain,
                         int n) {
  for (int i = 1; i < n; i++) {
    flux[i] = level[i - 1] * 0.25f;
    level[i] = level[i + 1] + rain[i];
  }
}
