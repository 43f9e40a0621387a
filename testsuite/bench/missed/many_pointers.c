/* Element-wise over four outputs and four inputs: 22 pairs need an overlap check,
   more than the vectorizer's limit of 10.  Legal: version once on all the ranges
   being disjoint and mark the fast copy free of carried dependences. */
void many_pointers(float *sum, float *diff, float *prod, float *mix, const float *p, const float *q,
                   const float *r, const float *s, int n) {
  for (int i = 0; i < n; i++) {
    sum[i] = p[i] + q[i];
    diff[i] = r[i] - s[i];
    prod[i] = p[i] * s[i];
    mix[i] = q[i] * r[i];
  }
}
