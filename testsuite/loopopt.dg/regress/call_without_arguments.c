/* A call that has no operand, in a loop that could otherwise be restructured. */
/* { dg-options "-O2 +no-restructure-heuristics" } */
__attribute__((const)) int limit(void);
int a[64], c[64];

void fill(void) {
  for (int i = 0; i < 64; i++) { /* { dg-loop depth 1 } */
    c[i] = i & 1;
    switch (i & 3) {
    case 0:
      a[i] = limit();
      break;
    case 1:
      a[i] = 1;
      break;
    default:
      a[i] = i + 6;
    }
  }
}
