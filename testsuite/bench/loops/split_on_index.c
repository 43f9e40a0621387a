/* A condition on the index chooses between two formulas. */
void split_on_index(float *out, const float *near, const float *far, int n, int border) {
  for (int i = 0; i < n; i++)
    if (i < border)
      out[i] += near[i] * 0.75f;
    else
      out[i] -= far[i] * 0.25f;
}
