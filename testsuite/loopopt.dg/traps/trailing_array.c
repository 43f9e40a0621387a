/* An array that ends a heap struct extends past its declared size, for [] and, in
   GNU C, for [1].  Using that size to bound the trip count, or to rule out a
   dependence at distance 8, cuts the loop short or breaks the recurrence. */
#include <stdlib.h>

#define N 128
struct flexible {
  int n;
  unsigned v[];
};
struct one {
  int n;
  unsigned v[1];
};
static unsigned out[N];

__attribute__((noipa)) void with_flexible(struct flexible *restrict s, int n) {
  for (int i = 0; i < n; i++) {
    out[i] = s->v[i];
    s->v[i + 8] = out[i] + 1;
  }
}

__attribute__((noipa)) void with_one(struct one *restrict s, int n) {
  for (int i = 0; i < n; i++) {
    out[i] = s->v[i];
    s->v[i + 8] = out[i] + 2;
  }
}

int main(void) {
  struct flexible *f = calloc(1, sizeof *f + (N + 8) * sizeof(unsigned));
  struct one *o = calloc(1, sizeof *o + (N + 8) * sizeof(unsigned));
  int bad = 0;
  if (!f || !o)
    return 99;
  with_flexible(f, N);
  for (unsigned i = 0; i < N; i++)
    bad |= out[i] != i / 8;
  with_one(o, N);
  for (unsigned i = 0; i < N; i++)
    bad |= out[i] != i / 8 * 2;
  free(f);
  free(o);
  return bad;
}
