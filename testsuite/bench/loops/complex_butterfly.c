/* Six plain pointers, four of them written, need more overlap tests than GCC will make. */
void complex_butterfly(float *xr, float *xi, float *yr, float *yi, const float *wr, const float *wi,
                       int n) {
  for (int i = 0; i < n; i++) {
    float re = yr[i] * wr[i] - yi[i] * wi[i], im = yr[i] * wi[i] + yi[i] * wr[i];
    yr[i] = xr[i] - re;
    yi[i] = xi[i] - im;
    xr[i] += re;
    xi[i] += im;
  }
}
