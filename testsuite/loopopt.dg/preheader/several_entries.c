/* Three entries with different values, and two back edges, inside another loop. */
/* { dg-do compare } */
/* { dg-options "+position=ssa +only=verify,preheader +trace=preheader" } */
/* { dg-option-sets "-O0" "-O2 -g -fcompare-debug" } */
#include <stdio.h>

int total;

__attribute__((noipa)) int f(int n) {
  int sum = 0;
  for (int k = 0; k < n; k++) {
    int i = k;
    switch (k % 4) {
    case 1:
      i = 7;
      total++;
      goto top;
    case 2:
      i = 2;
      sum++;
      /* fall through */
    default:
    top:
      sum += i++;
      total += sum;
      if (i % 3)
        goto top;
      if (i < 9)
        goto top;
    }
  }
  return sum;
}

int main(void) {
  for (int n = 0; n < 9; n++) {
    int sum = f(n);
    printf("%d %d\n", sum, total);
  }
}
/* { dg-stats f preheaders 1 } */
/* { dg-scan compiler {is the new preheader} 1 } */
