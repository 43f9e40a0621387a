/* However many dependences there are, the notes show the one that closes the cycle. */
/* { dg-options "-O2 +no-restructure +report=verbose" } */
int x[12][256];

#define NEXT(k) x[k][i] ^= x[(k)-1][i] * 3

void chain(void) {
  for (int i = 1; i < 256; i++) { /* { dg-note {and 5 more} } */
    x[0][i] = x[10][i - 1];       /* { dg-note {S2 reads .* S11 1 iteration earlier} } */
    NEXT(1);
    NEXT(2);
    NEXT(3);
    NEXT(4);
    NEXT(5);
    NEXT(6);
    NEXT(7);
    NEXT(8);
    NEXT(9);
    NEXT(10);
  }
}

void pointers(int *p, int *q, int *r, int *s, int *t) {
  for (int i = 0; i < 256; i++) { /* { dg-note {overlaps are among '.', '.', '.', '.', '.'} } */
    p[i] = q[i] + r[i];
    s[i] = t[i] + 1;
  }
}
/* { dg-scan compiler {may have} 3 } */
