/* { dg-option-sets +function=sca*,shift +skip-function=other "+file=filters.c" "+skip-file=*.h" } */
/* { dg-json {[.functions[].name] | sort == ["scale", "shift"]} } */
int a[200];

void scale(void) {
  for (int i = 0; i < 200; i++)
    a[i] *= 3;
}

/* GCC specialises this one as shift.constprop. */
static __attribute__((noinline)) void shift(int by) {
  for (int i = 0; i < 200; i++)
    a[i] += by;
}

void call_shift(void) {
  shift(5);
  shift(5);
}

#line 1 "elsewhere/other.h"
void other(void) {
  for (int i = 0; i < 200; i++)
    a[i] ^= 3;
}
