/* A function's work runs out on its coldest nests, and the next function has its own. */
/* { dg-options "-O2" } */
/* { dg-json {[.functions[] | select(.name == "crowded") | .loops[] | select(.reason == "quota")] | length > 0} } */
#define FOR(v) for (int v = 0; v < m; v++)
#define PRODUCT FOR(i) FOR(j) FOR(k) c[i * m + j] += a[i * m + k] * b[j * m + k];
#define EIGHT PRODUCT PRODUCT PRODUCT PRODUCT PRODUCT PRODUCT PRODUCT PRODUCT

void step(void);

void crowded(int m, float *c, float *a, float *b) {
  EIGHT EIGHT EIGHT EIGHT;
  FOR(s) {
    step();
    FOR(t) {
      step();
      PRODUCT /* { dg-loop reason !quota } */
    }
  }
}

void next(int m, float *c, float *a, float *b) {
  PRODUCT /* { dg-loop applied widen } */
}
