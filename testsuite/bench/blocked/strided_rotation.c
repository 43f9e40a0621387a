/* A plane rotation of two vectors with increments, both of which are 1. */
void strided_rotation(int n, double *x, int incx, double *y, int incy, double c, double s) {
  int ix = incx < 0 ? (1 - n) * incx : 0;
  int iy = incy < 0 ? (1 - n) * incy : 0;
  for (int i = 0; i < n; i++) {
    double t = c * x[ix] + s * y[iy];
    y[iy] = c * y[iy] - s * x[ix];
    x[ix] = t;
    ix += incx;
    iy += incy;
  }
}
