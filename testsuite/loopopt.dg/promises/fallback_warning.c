/* GCC does not warn of a copy of the original that only an impossible size could reach. */
/* { dg-options "-O3 +no-restructure-heuristics" } */
/* { dg-stats transpose restructured 1 } */
struct point {
  float x, y, z;
};

void transpose(int n, const int *pitch, float t, const float *restrict in, struct point *restrict out,
               struct point *restrict m, struct point *restrict sums, const int *restrict index) {
  for (int i = 0; i < n; i++) {
    out[i].y = t = in[i] / (in[i] * in[i] + 1);
    for (long j = 0; j != i; j++) {
      t = m[i * *pitch + j].y;
      m[i * *pitch + j].y = m[j * *pitch + i].y;
      m[j * *pitch + i].y = t;
    }
    sums[index[i]].y += t;
  }
}
