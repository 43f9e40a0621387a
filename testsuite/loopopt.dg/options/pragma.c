/* The mark stays on its loop, and on no other, through inlining and LTO. */
/* { dg-require isl } */
/* { dg-do run } */
/* { dg-options "-O2 -ftree-vectorize" } */
/* { dg-option-sets "" -g -flto } */
float a[300][300], b[300][300];

static inline void both(void) {
#pragma loopopt off
  for (int j = 0; j < 299; j++)   /* { dg-loop reason disabled-in-source applied "" } */
    for (int i = 1; i < 300; i++) /* { dg-loop applied "" } */
      a[i][j] = a[i - 1][j] + 1;
  for (int j = 0; j < 299; j++) /* { dg-loop reason !disabled-in-source } */
    for (int i = 1; i < 300; i++)
      b[i][j] = b[i - 1][j] + 1;
}

__attribute__((noipa, hot)) void caller(void) {
  both();
}

int main(void) {
  caller();
#pragma loopopt off /* { dg-note {no loop follows} } */
  return a[299][7] != 299 || b[299][7] != 299;
}
