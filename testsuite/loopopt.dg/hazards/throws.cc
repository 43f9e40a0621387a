// A call that touches no memory may still throw, and a caller then sees how far the loop got.
// At -O3 GCC splits this loop itself.
// { dg-do run }
// { dg-options "-O2 -march=x86-64-v3 +no-restructure-heuristics" }
enum { N = 200,
       STOP = 77 };

__attribute__((const, noipa)) static int checked(int x) {
  if (x == STOP)
    throw x;
  return x;
}

__attribute__((noipa)) void fill(int *__restrict to, int *__restrict counts, int n) {
  for (int i = 0; i < n; i++) { // { dg-loop reason may-throw applied "" }
    counts[i] += 1;
    to[i + 1] = to[i] + checked(i);
  }
}

int main() {
  static int to[N + 1], counts[N];
  try {
    fill(to, counts, N);
  } catch (int) {
    return counts[STOP] != 1 || counts[STOP + 1] != 0;
  }
  return 1;
}
