/* Different arithmetic on the two sides of a condition. */
void guarded_either(float *flux, const float *wind, const float *west, const float *east, int n) {
  for (int i = 0; i < n; i++)
    if (wind[i] >= 0)
      flux[i] = wind[i] * west[i];
    else
      flux[i] = wind[i] * east[i] + west[i];
}
