/* The cycle has two entries, so neither block is a header and no preheader
   dominates it.  Code hoisted in front of `first` is skipped on the jump to
   `second`, and k is constant on each entry but not across both. */

#define N 100
static unsigned a[N], b[N];

__attribute__((noipa)) void kernel(int enter_late, int n, unsigned x) {
  int i = 0;
  unsigned k = 5;
  if (enter_late)
    goto second;
  k = 3;
first:
  a[i] = k * x + i;
second:
  b[i] = k * x - i;
  if (++i < n)
    goto first;
}

int main(void) {
  for (int late = 0; late < 2; late++) {
    unsigned t = late ? 5000 : 3000;
    a[0] = 0;
    kernel(late, N, 1000);
    for (unsigned i = 0; i < N; i++)
      if (a[i] != (late && i == 0 ? 0 : t + i) || b[i] != t - i)
        return 1;
  }
  return 0;
}
