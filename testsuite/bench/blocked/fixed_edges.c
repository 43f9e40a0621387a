/* A relaxation step that tests every cell for being on the edge. */
void fixed_edges(long ny, long nx, double next[restrict ny][nx], double now[restrict ny][nx]) {
  for (long j = 0; j < ny; j++)
    for (long i = 0; i < nx; i++) {
      if (i == 0 || j == 0 || i == nx - 1 || j == ny - 1)
        next[j][i] = now[j][i];
      else
        next[j][i] = 0.25 * (now[j][i - 1] + now[j][i + 1] + now[j - 1][i] + now[j + 1][i]);
    }
}
