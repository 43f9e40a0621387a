/* A block that dominates the latch is not certain to run if a call before it can
   longjmp or exit.  Hoisting the division over the call traps, and moving the
   stores into a loop of their own writes elements that were never reached. */
#include <setjmp.h>
#include <stdlib.h>

#define N 128
static jmp_buf env;
static int a[N], b[N], stop_at, use_exit;

__attribute__((noipa)) void checkpoint(int i) {
  if (i == stop_at && use_exit)
    exit(a[0] != 1 || b[0] != 0);
  if (i == stop_at)
    longjmp(env, 1);
}

__attribute__((noipa)) void kernel(int x, int d) {
  for (int i = 0; i < N; i++) {
    a[i] = i + 1;
    checkpoint(i);
    b[i] = x / d;
  }
}

int main(void) {
  stop_at = 70;
  if (!setjmp(env))
    kernel(12, 4);
  for (int i = 0; i < N; i++)
    if (a[i] != (i <= 70 ? i + 1 : 0) || b[i] != (i < 70 ? 3 : 0))
      return 1;
  a[0] = b[0] = stop_at = 0;
  use_exit = 1;
  kernel(12, 0);
  return 2;
}
