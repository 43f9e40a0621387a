/* A maximum of reals depends on the order of its terms and of the comparison's operands: they
   decide which zero wins, whether a NaN stays, and where the maximum is said to be.  Columns may
   share a vector, but neither interchange of the total nor a partial maximum in each lane is
   allowed. */
#include <math.h>
#include <string.h>

#include "fill.h"

enum { ROWS = 37,
       COLUMNS = 43 };

struct maxima {
  float first[COLUMNS], last[COLUMNS], with_place[COLUMNS], of_all[2];
  int row[COLUMNS], place;
};

static inline __attribute__((always_inline)) void find(int n, int m, const float *restrict a, struct maxima *restrict out) {
  for (int j = 0; j < m; j++) {
    float first = a[j], last = a[j];
    for (int i = 1; i < n; i++) {
      float x = a[i * m + j];
      first = x > first ? x : first;
      last = last > x ? last : x;
    }
    out->first[j] = first;
    out->last[j] = last;
  }
  for (int j = 0; j < m; j++) {
    float best = a[j];
    int row = 0;
    for (int i = 1; i < n; i++)
      if (!(a[i * m + j] <= best)) {
        best = a[i * m + j];
        row = i;
      }
    out->with_place[j] = best;
    out->row[j] = row;
  }
  float best = a[0], first = a[0];
  int place = 0;
  for (int j = 0; j < m; j++)
    for (int i = 0; i < n; i++)
      if (a[i * m + j] >= best) {
        best = a[i * m + j];
        place = i * m + j;
      }
  for (int j = 0; j < m; j++)
    for (int i = 0; i < n; i++)
      first = a[i * m + j] > first ? a[i * m + j] : first;
  out->of_all[0] = best;
  out->of_all[1] = first;
  out->place = place;
}

__attribute__((noipa)) void kernel(int n, int m, const float *restrict a, struct maxima *restrict out) {
  find(n, m, a, out);
}

__attribute__((noipa, optimize("O0"))) static void reference(int n, int m, const float *a, struct maxima *out) {
  find(n, m, a, out);
}

int main(void) {
  static const float special[] = {0.0F, -0.0F, NAN, -INFINITY};
  static float a[ROWS * COLUMNS];
  static unsigned char dice[ROWS * COLUMNS][2];
  static struct maxima got, expect;
  for (int round = 0; round < 200; round++) {
    fill(dice, sizeof dice, round);
    for (int i = 0; i < ROWS * COLUMNS; i++)
      a[i] = dice[i][0] % (2 + round % 19) ? -1.0F - dice[i][1] : special[dice[i][1] % 4];
    int n = round % 2 ? ROWS : 1 + round % ROWS, m = round % 3 ? COLUMNS : 1 + round % COLUMNS;
    kernel(n, m, a, &got);
    reference(n, m, a, &expect);
    if (memcmp(&got, &expect, sizeof got))
      return 1;
  }
  return 0;
}
