/* The indices of the two previous corners of a closed polygon. */
void carried_index(float *bend, const float *corner, int n) {
  int first = n - 2, second = n - 1;
  for (int i = 0; i < n; i++) {
    bend[i] = corner[first] - 2 * corner[second] + corner[i];
    first = second;
    second = i;
  }
}
