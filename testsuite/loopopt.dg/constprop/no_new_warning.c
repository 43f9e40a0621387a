/* GCC only.  It warns of such calls once it knows the argument, which at -O0 it does not. */
/* { dg-options "-O0 +position=ssa -Wall -Wextra" } */
char small[4];

void f(const char *text, int never) {
  unsigned long half = 4;
  if (never)
    __builtin_memcpy(small, text, half * 2);
}
/* { dg-stats f constants >0 } */
