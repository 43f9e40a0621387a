/* A product is kept for the next iteration, but feeds no cycle. */
void carried_value(float *change, const float *volts, const float *amps, int n) {
  float before = 0;
  for (int i = 0; i < n; i++) {
    float power = volts[i] * amps[i];
    change[i] = power - before;
    before = power;
  }
}
