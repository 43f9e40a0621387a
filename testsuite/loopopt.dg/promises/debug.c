/* -g changes no code, and the new loops draw no warning about buffers, bounds or first values. */
/* { dg-additional-options "-g -fcompare-debug -Warray-bounds=2 -Wnull-dereference -Wstrict-overflow=2" } */
/* { dg-option-sets "" "-O2 -march=x86-64 -mno-avx +no-restructure-heuristics" } */
/* { dg-stats * restructured 4 } */
float grid[20][24], sums[24];

float variance(int n, int m) {
  float last = 0;
  for (int j = 0; j < m; j++) {
    float sum = 0, squares = 0;
    for (int i = 0; i < n; i++) {
      float x = grid[i][j], only_for_the_debugger = x * 2;
      (void)only_for_the_debugger;
      sum += x;
      squares += x * x;
    }
    sums[j] = last = squares - sum * sum;
  }
  return last;
}

int guarded(float *a, const float *b, int n) {
  int i;
  for (i = 0; i < n; i++) {
    const float *from = b + i;
    float t = *from;
    if (t > 0)
      a[i] += t * t;
    else
      a[i] -= t;
  }
  int twice = 2 * i;
  (void)twice;
  return i;
}

void pivot(float *a, int n, int p) {
  for (int i = 0; i < n; i++)
    a[i] -= a[p];
}

void local_array(void (*use)(float *), const float *b, int n) {
  float local[35];
  for (int j = 0; j < 35; j++) {
    local[j] = 0;
    for (int i = 0; i < n; i++)
      local[j] += b[i * 35 + j];
  }
  use(local);
}
