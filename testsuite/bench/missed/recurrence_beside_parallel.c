/* One statement is a distance-1 recurrence; the costly one feeding it is
   element-wise.  Legal: version on the arrays being disjoint and distribute, so
   the division vectorizes and only the recurrence stays scalar. */
void recurrence_beside_parallel(float *ratio, float *smooth, const float *num, const float *den,
                                int n) {
  for (int i = 1; i < n; i++) {
    ratio[i] = num[i] / (den[i] + 1.0f);
    smooth[i] = smooth[i - 1] * 0.5f + ratio[i];
  }
}
