/* The velocity that all the other vortices induce at each, in separate arrays. */
#include <stddef.h>

void point_vortices(size_t n, const float *restrict x, const float *restrict y,
                    const float *restrict strength, float *restrict u, float *restrict v) {
  for (size_t i = 0; i < n; i++) {
    float su = 0, sv = 0;
    for (size_t j = 0; j < n; j++) {
      if (j == i)
        continue;
      float dx = x[i] - x[j], dy = y[i] - y[j];
      float swirl = strength[j] / (dx * dx + dy * dy);
      su -= swirl * dy;
      sv += swirl * dx;
    }
    u[i] = su;
    v[i] = sv;
  }
}
