/* With p == q no dependence crosses an iteration, but the load must still follow
   the first store of its own iteration.  Marking the loop free of carried
   dependences (safelen) lets the vectorizer sink that store below the load. */
#define N 256

__attribute__((noipa)) void kernel(int *p, int *q, int *restrict out, int n) {
  for (int i = 0; i < n; i++) {
    p[2 * i] = 1;
    out[i] = q[2 * i];
    p[2 * i + 1] = 2;
  }
}

int main(void) {
  static int pairs[2 * N], out[N];
  kernel(pairs, pairs, out, N);
  for (int i = 0; i < N; i++)
    if (out[i] != 1)
      return 1;
  return 0;
}
