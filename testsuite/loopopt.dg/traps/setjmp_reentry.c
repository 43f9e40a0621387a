/* setjmp returns again along an abnormal edge from the call in the loop.
   Constant propagation that sees only the normal edge takes `scale` to be 1 on
   every entry; that edge also cannot be split to make a preheader. */
#include <setjmp.h>

#define N 128
static jmp_buf env;
static unsigned a[N], scale;

__attribute__((noipa)) void maybe_restart(int i) {
  if (i == 99 && scale < 3) {
    scale++;
    longjmp(env, 1);
  }
}

__attribute__((noipa)) void kernel(unsigned x) {
  scale = 1;
  setjmp(env);
  unsigned k = scale;
  for (int i = 0; i < N; i++) {
    a[i] += k * x;
    maybe_restart(i);
  }
}

int main(void) {
  kernel(10);
  for (int i = 0; i < N; i++)
    if (a[i] != (i < 100 ? 60u : 30u))
      return 1;
  return 0;
}
