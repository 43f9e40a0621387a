/* Past a limit a loop is left alone with a reason; well within it, the same loop is restructured. */
#define TWICE(f, k) f(2 * (k)) f(2 * (k) + 1)
#define TIMES_4(f, k) TWICE(f, 2 * (k)) TWICE(f, 2 * (k) + 1)
#define TIMES_16(f, k) TIMES_4(f, 4 * (k)) TIMES_4(f, 4 * (k) + 1) TIMES_4(f, 4 * (k) + 2) TIMES_4(f, 4 * (k) + 3)
#define TIMES_64(f, k) TIMES_16(f, 4 * (k)) TIMES_16(f, 4 * (k) + 1) TIMES_16(f, 4 * (k) + 2) TIMES_16(f, 4 * (k) + 3)
#define UPDATE(k) x[k][i] *= x[(k) + 1][i + 1] + x[k][i + 1];
#define READ(k) +x[k][i]
#define GUARD(k)   \
  if (x[k][i] > 0) \
    y[i] *= x[k][i];
#define LOOP(i) for (int i = 0; i < n; i++)

float x[321][1000], y[1000];

void some_statements(int n) {
  for (int i = 0; i < n; i++) { /* { dg-loop applied reorder } */
    y[i] *= 3;
    TIMES_4(UPDATE, 0)
    x[9][i] += y[i + 1];
  }
}

void too_many_statements(int n) {
  for (int i = 0; i < n; i++) { /* { dg-loop applied "" reason too-large } */
    y[i] *= 3;
    TIMES_64(UPDATE, 0)
    x[99][i] += y[i + 1];
  }
}

void too_many_references(int n) {
  for (int i = 1; i < n; i++) /* { dg-loop applied "" reason too-large } */
    y[i] = y[i - 1] TIMES_64(READ, 0) TIMES_64(READ, 1) TIMES_64(READ, 2) TIMES_64(READ, 3);
}

void too_many_conditions(int n) {
  for (int i = 0; i < n; i++) { /* { dg-loop applied "" reason too-large } */
    TIMES_16(GUARD, 0)
  }
}

/* The loops further in are still tried. */
void too_deep(int n) {
  for (int a = 0; a < n; a++) /* { dg-loop applied "" } */
    LOOP(b)
  LOOP(c)
  LOOP(d)
  LOOP(e)
  LOOP(f)
  LOOP(g)
  LOOP(j)
  LOOP(i)
  x[i][j] += y[a + b + c + d + e + f + g];
}
/* { dg-stats too_deep restructured 1 } */
