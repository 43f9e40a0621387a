/* { dg-option-sets "" "+no-licm-heuristics" } */
#include <stdarg.h>

int global;
volatile int port;
int square(int) __attribute__((const));
void effect(void);

void memory(int *a, const int *p, int n) {
  while (n--)
    *a = global * *p;
}

void call(int *a, int n, int x) {
  while (n--)
    *a = square(x);
}

void arguments(int *a, int n, va_list list) {
  while (n--)
    *a = va_arg(list, int);
}

void maybe_never(int *a, int n, int x, int y) {
  while (n--)
    *a = x / y;
}

void guarded(int *a, int n, int x, int y) {
  do
    if (y)
      *a = x % y;
  while (n--);
}

void after_call(int *a, int n, int x, int y) {
  do {
    effect();
    *a = x / y;
  } while (n--);
}

void after_volatile(int *a, int n, int x, int y) {
  do {
    port = 1;
    *a = x / y;
  } while (n--);
}

void after_inner_loop(int *a, int n, int x, int y) {
  do {
    while (*a)
      a++;
    *a = x / y;
  } while (n--);
}

void may_raise_flag(double *a, int n, double x, double y) {
  while (n--)
    *a = x * y;
}

void call_may_clear_flag(double *a, int n, double x, double y) {
  do {
    *a = x * y;
    effect();
  } while (n--);
}
/* { dg-stats * hoisted 0 reciprocals 0 } */
/* { dg-scan compiler {it may trap} 6 } */
/* { dg-scan compiler {floating-point environment} 1 } */
