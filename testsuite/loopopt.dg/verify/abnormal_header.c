/* We find a loop where GCC, on purpose, does not.  That is no mismatch. */
/* { dg-options "-O0 +position=ssa +only=verify +trace" } */
void *next(void *, void *);

void f(void) {
top:
  goto *next(&&top, &&done);
done:;
}
/* { dg-scan compiler {^loop at} 1 } */
/* { dg-stats f mismatches 0 } */
