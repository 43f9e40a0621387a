/* { dg-options +report } */
/* { dg-option-sets -O0 -Og "-O2 -flto" "-O2 -fno-tree-loop-optimize" } */
/* { dg-scan compiler {note: } 1 } */
/* { dg-if -O0 dg-note {no loop passes at -O0; compile with -O2} 0 } */
/* { dg-if -Og dg-note {no loop passes at -Og} 0 } */
/* { dg-if -flto dg-note {at link time} 0 } */
/* { dg-json {.skipped != null and .functions == []} } */
int a[200];

void f(void) {
  for (int i = 0; i < 200; i++)
    a[i] *= 3;
}
