/* The loop bound is reloaded each iteration and the body's store can reach it,
   making the loop shorter or longer.  Hoisting that load needs an overlap check
   against the stores, including a bound that is the very last element written. */
#include <string.h>

#define N 200
static int buf[2][N];

__attribute__((noipa)) int kernel(int *p, const int *bound, int value) {
  int i;
  for (i = 0; i < *bound; i++)
    p[i] = value;
  return i;
}

static int reference(volatile int *p, volatile int *bound, int value) {
  int i;
  for (i = 0; i < *bound; i++)
    p[i] = value;
  return i;
}

int main(void) {
  for (int at = 0; at < 110; at++)
    for (int value = 0; value <= 150; value += 75) {
      memset(buf, 0, sizeof buf);
      buf[0][at] = buf[1][at] = 100;
      if (kernel(buf[0], buf[0] + at, value) != reference(buf[1], buf[1] + at, value) ||
          memcmp(buf[0], buf[1], sizeof buf[0]))
        return 1;
    }
  return 0;
}
