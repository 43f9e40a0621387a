/* Reads lie above the diagonal and writes below it, so there is no dependence,
   but the distance is not constant.  Legal: prove independence from c < r, then
   tile so the strided side stays in cache. */
#define N 1024
float m[N][N];

void triangle_mirror(void) {
  for (int r = 0; r < N; r++)
    for (int c = 0; c < r; c++)
      m[r][c] = m[c][r] * 0.5f;
}
