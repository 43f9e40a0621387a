/* A signed division is not safe to speculate just because its divisor is known
   to be nonzero: INT_MIN / -1 and INT_MIN % -1 trap too.  Hoisting them out of
   the guarded block raises SIGFPE although the guard is never true. */
#include <limits.h>

#define N 128
static int on[N], quot[N], rem[N];

__attribute__((noipa)) void kernel(int x, int d) {
  d |= 1;
  for (int i = 0; i < N; i++)
    if (on[i]) {
      quot[i] = x / d;
      rem[i] = x % d;
    }
}

int main(void) {
  kernel(INT_MIN, -1);
  on[70] = 1;
  kernel(-23, 5);
  for (int i = 0; i < N; i++)
    if (quot[i] != (i == 70 ? -4 : 0) || rem[i] != (i == 70 ? -3 : 0))
      return 1;
  return 0;
}
