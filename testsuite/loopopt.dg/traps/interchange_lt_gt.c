/* The column-major walk invites interchange or tiling, but the dependence has
   direction (<,>) and would be reversed.  The second nest counts its inner loop
   down, so subscripts that look like (<,<) are (<,>) in iteration order. */
#include <stddef.h>
#include <string.h>

#include "fill.h"

#define N 100
static unsigned a[N][N], expect[N][N];

__attribute__((noipa)) void upward(void) {
  for (int j = 1; j < N; j++)
    for (int i = 0; i < N - 1; i++)
      a[i][j] += a[i + 1][j - 1] * 3;
}

static void upward_reference(volatile unsigned (*a)[N]) {
  for (int j = 1; j < N; j++)
    for (int i = 0; i < N - 1; i++)
      a[i][j] += a[i + 1][j - 1] * 3;
}

__attribute__((noipa)) void downward(void) {
  for (int j = 1; j < N; j++)
    for (int i = N - 1; i > 0; i--)
      a[i][j] += a[i - 1][j - 1] * 3;
}

static void downward_reference(volatile unsigned (*a)[N]) {
  for (int j = 1; j < N; j++)
    for (int i = N - 1; i > 0; i--)
      a[i][j] += a[i - 1][j - 1] * 3;
}

int main(void) {
  fill(a, sizeof a, 1);
  fill(expect, sizeof expect, 1);
  upward();
  upward_reference(expect);
  if (memcmp(a, expect, sizeof a))
    return 1;
  downward();
  downward_reference(expect);
  return memcmp(a, expect, sizeof a) ? 2 : 0;
}
