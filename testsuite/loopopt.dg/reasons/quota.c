/* Planning stops at a fixed amount of work. */
/* { dg-require isl } */
float x[64][12][12][12][64];

#define ONE(k) x[k][a][b][c][d] *= x[k][a][b][c][d - 1];
#define FOUR(k) ONE(k) ONE((k) + 1) ONE((k) + 2) ONE((k) + 3)
#define LOOP(i) for (int i = 1; i < n; i++)
#define NEST(k)    \
  LOOP(b)          \
  LOOP(c)          \
  LOOP(d) {        \
    FOUR(k)        \
    FOUR((k) + 4)  \
    FOUR((k) + 8)  \
    FOUR((k) + 12) \
    FOUR((k) + 16) \
  }

void crowded(int n) {
  for (int a = 0; a < n; a++) { /* { dg-loop reason quota applied "" } */
    NEST(0)
    NEST(20)
    NEST(40)
  }
}
