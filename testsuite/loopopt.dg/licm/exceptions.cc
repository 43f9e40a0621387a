// A statement that may throw stays where it is; the others still move.
// { dg-option-sets "-fnon-call-exceptions" "-fnon-call-exceptions -O2 -g -fcompare-debug" }
int f(int *a, int n, int x, int y) {
  try {
    do
      *a += (x / y) + (x ^ y);
    while (n--);
  } catch (...) {
    return n;
  }
  return 0;
}
// { dg-scan compiler {^moved .* \^ } 1 }
// { dg-scan-not compiler {^moved .* / } }
