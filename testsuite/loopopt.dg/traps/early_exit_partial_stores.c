/* The loop leaves from the middle of its body, after storing a[i] and before b[i].
   Distributing it, or swapping the stores to make the dependence through b
   point forward, performs stores that never happen in the original. */
#include <string.h>

#define N 128
static unsigned a[N], b[N + 1], key[N];

__attribute__((noipa)) int kernel(void) {
  int i;
  for (i = 0; i < N; i++) {
    a[i] = b[i] + 1;
    if (key[i])
      break;
    b[i + 1] = 2 * i + 2;
  }
  return i;
}

int main(void) {
  for (unsigned stop = 0; stop <= N; stop++) {
    memset(a, 0, sizeof a);
    memset(b, 0, sizeof b);
    memset(key, 0, sizeof key);
    if (stop < N)
      key[stop] = 1;
    if (kernel() != (int)stop)
      return 1;
    for (unsigned i = 0; i < N; i++)
      if (a[i] != (i <= stop ? 2 * i + 1 : 0) || b[i + 1] != (i < stop ? 2 * i + 2 : 0))
        return 2;
  }
  return 0;
}
