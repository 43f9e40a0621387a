/* GCC only. */
/* { dg-options "-O0 +position=ssa +report +trace=preheader,licm" } */
int ask(int);
void *choose(void *, void *);

void computed(int x, int y) {
  goto *choose(&&top, &&done);
top:
  if (ask(x * y)) /* { dg-note {\[unsplittable-entry\]} 0 } */
    goto top;
done:;
}

void assembly(int x, int y) {
  __asm__ goto(""
               :
               :
               :
               : top);
  ask(0);
top:
  if (ask(x * y))
    goto top;
}
/* { dg-stats * preheaders 0 hoisted 0 } */
/* { dg-scan compiler {unsplittable-entry} 2 } */
/* { dg-scan compiler {stays, as the entry of the loop cannot be split} 2 } */
