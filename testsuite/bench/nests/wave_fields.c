/* Sound on a staggered grid: two velocities and a pressure, each updated from the others. */
void wave_fields(int steps, int ny, int nx, double *vx, double *vy, double *p, double c) {
  for (int t = 0; t < steps; t++) {
    for (int i = 1; i < ny; i++)
      for (int j = 0; j < nx; j++)
        vy[i * nx + j] -= c * (p[i * nx + j] - p[(i - 1) * nx + j]);
    for (int i = 0; i < ny; i++)
      for (int j = 1; j < nx; j++)
        vx[i * nx + j] -= c * (p[i * nx + j] - p[i * nx + j - 1]);
    for (int i = 0; i < ny - 1; i++)
      for (int j = 0; j < nx - 1; j++)
        p[i * nx + j] -=
            c * (vx[i * nx + j + 1] - vx[i * nx + j] + vy[(i + 1) * nx + j] - vy[i * nx + j]);
  }
}
